import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { ErrorObject } from 'ajv';
import { fieldPath, type PathStep } from './field-path';

const MAX_LENGTH = 400;
const MAX_ALTERNATIVES = 4;
const MAX_CHOICES = 20;

const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};

const COMPARISONS: Record<string, string> = {
  maximum: 'at most',
  minimum: 'at least',
  exclusiveMaximum: 'less than',
  exclusiveMinimum: 'more than',
};

/** A JSON pointer does not say whether `0` is an index or a key; the arguments do. */
function stepsTo(pointer: string, args: JsonObject): PathStep[] {
  let value: unknown = args;
  return pointer
    .split('/')
    .slice(1)
    .map((token) => {
      const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
      const step = Array.isArray(value) ? Number(key) : key;
      value = (value as JsonObject)[key];
      return step;
    });
}

function listChoices(choices: unknown[]): string {
  const shown = choices.slice(0, MAX_CHOICES).map((choice) => stringifyExact(choice));
  const more = choices.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` or ${more} more` : '');
}

function expectation({ keyword, params, message }: ErrorObject): string {
  switch (keyword) {
    case 'required':
      return 'is required';
    case 'dependencies':
    case 'dependentRequired':
      return `is required when ${params.property} is given`;
    case 'additionalProperties':
    case 'unevaluatedProperties':
      return 'is not a field that this tool takes';
    case 'propertyNames':
      return 'is not an allowed field name';
    case 'type': {
      const types = String(params.type).split(',');
      return `must be ${types.map((type) => TYPE_NAMES[type]).join(' or ')}`;
    }
    case 'enum':
      return `must be one of ${listChoices(params.expected)}`;
    case 'const':
      return `must be ${stringifyExact(params.expected)}`;
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
    case 'exclusiveMaximum':
      return `must be ${COMPARISONS[keyword]} ${stringifyExact(params.expected)}`;
    case 'multipleOf':
      return `must be multiple of ${stringifyExact(params.expected)}`;
    case 'uniqueItems':
      return 'must not hold the same item twice';
    case 'oneOf':
      return 'must fit exactly one of the allowed forms';
    case 'not':
    case 'false schema':
      return 'is not allowed as given';
    default:
      // Ajv builds the other messages from the schema alone.
      return String(message).replace('NOT', 'not');
  }
}

function sentence(error: ErrorObject, args: JsonObject): string {
  const { missingProperty, additionalProperty, unevaluatedProperty, propertyName } = error.params;
  const member = missingProperty ?? additionalProperty ?? unevaluatedProperty ?? propertyName;
  const steps = stepsTo(error.instancePath, args);
  if (member !== undefined) steps.push(member);
  return `${steps.length === 0 ? 'the arguments' : fieldPath(steps)} ${expectation(error)}`;
}

/** Ajv stops at the first fault. Several errors are the branches of a choice, then the choice. */
function errorsToTell(errors: ErrorObject[]): ErrorObject[] {
  const last = errors.at(-1);
  if (last?.keyword === 'propertyNames' || last?.keyword === 'contains') return [last];
  if (last?.keyword === 'oneOf' && last.params.passingSchemas) return [last];
  const branches = errors.filter(({ keyword }) => !['anyOf', 'oneOf', 'if'].includes(keyword));
  return branches.length > 0 ? branches : errors;
}

/** Names the field and what the schema expects of it, and never the value that it has. */
export function describeProblem(errors: ErrorObject[], args: JsonObject): string {
  const told = errorsToTell(errors).slice(0, MAX_ALTERNATIVES);
  const text = [...new Set(told.map((error) => sentence(error, args)))].join(', or ');
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH - 1)}…` : text;
}
