import { holdsExactNumber, type JsonObject } from '@toolgate/contracts/json';
import { _, type CodeKeywordDefinition, type Options, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { schemaPattern, sizeOf, spend, withTimeLimit, type Pattern } from '@toolgate/expressions';
import { plainTestOf } from './plain-schema';
import { prepareSchema } from './schema-dialect';
import { useExactKeywords, withStandIns } from './schema-values';

type Ajv = Ajv2019 | Ajv2020;

/** Gives Ajv's errors for arguments, none if they fit, or throws `OutOfTime`. */
type Validator = (args: JsonObject) => ValidateFunction['errors'];

const STEPS_PER_SUBSCHEMA = 4;
const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];

/** Ajv tells patterns apart by their text. */
function patternEngine(source: string): Pattern {
  return Object.assign(schemaPattern(source), { toString: () => source });
}

const OPTIONS: Options = {
  strict: false,
  logger: false,
  // Compiling the meta-schema would cost more than compiling the tool's own.
  meta: false,
  validateSchema: false,
  inlineRefs: false,
  ownProperties: true,
  code: { optimize: false, regExp: Object.assign(patternEngine, { code: 'patternEngine' }) },
  // As lenient as servers are: a time needs no zone, and an address need not be ASCII.
  formats: {
    date: formats.get('date'),
    time: formats.get('iso-time'),
    'date-time': formats.get('iso-date-time'),
    uuid: formats.get('uuid'),
    ipv4: formats.get('ipv4'),
    ipv6: formats.get('ipv6'),
    email: /^[^\s@]+@[^\s@]+$/,
    uri: /^[a-z][a-z\d+.-]*:/i,
  },
};

/** References that branch and meet again can take exponential time. */
function meterReferences(ajv: Ajv, onFollow: () => void): void {
  for (const keyword of REFERENCES) {
    const original = ajv.getKeyword(keyword) as CodeKeywordDefinition;
    ajv.removeKeyword(keyword).addKeyword({
      keyword,
      schemaType: 'string',
      before: 'type',
      code(context) {
        context.gen.code(_`${context.gen.scopeValue('func', { ref: onFollow })}()`);
        original.code(context);
      },
    });
  }
}

function stepsToCheck(args: JsonObject, subschemas: number): number {
  return sizeOf(args) * subschemas * STEPS_PER_SUBSCHEMA;
}

export function compileWithAjv(inputSchema: JsonObject): Validator {
  const { schema, subschemas, hasOldTuples, ignoreKeywordsWithRef } = prepareSchema(inputSchema);
  const options = { ...OPTIONS, ignoreKeywordsWithRef };
  let stepsPerPass = 0;
  // An instance keeps each schema and `$id` that it has seen, so every schema gets its own.
  const ajv = hasOldTuples ? new Ajv2019(options) : new Ajv2020(options);
  // Ajv throws at the sight of draft 4's `id`.
  ajv.removeKeyword('id');
  useExactKeywords(ajv);
  meterReferences(ajv, () => spend(stepsPerPass));
  const validate = ajv.compile(schema);

  return (args) => {
    stepsPerPass = stepsToCheck(args, subschemas);
    const data = withStandIns(args);
    return withTimeLimit(stepsPerPass, () => validate(data)) ? undefined : validate.errors;
  };
}

/** A failure is kept too, or each call would wait for Ajv to fail again. */
function compileOrKeepFailure(inputSchema: JsonObject): Validator {
  try {
    return compileWithAjv(inputSchema);
  } catch (error) {
    return () => {
      throw error;
    };
  }
}

/** A plain schema is compiled by Ajv only once it meets arguments that may not fit. */
export function compileValidator(inputSchema: JsonObject): Validator {
  const { schema, subschemas } = prepareSchema(inputSchema);
  const surelyFits = plainTestOf(schema);
  if (surelyFits === undefined) return compileWithAjv(inputSchema);

  let compiled: Validator | undefined;
  return (args) => {
    const steps = stepsToCheck(args, subschemas);
    if (!holdsExactNumber(args) && withTimeLimit(steps, () => surelyFits(args))) return undefined;
    compiled ??= compileOrKeepFailure(inputSchema);
    return compiled(args);
  };
}
