import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import type { WorkflowStep } from '@toolgate/contracts/trigger';
import {
  compileExpression,
  newLanguage,
  sizeOf,
  toCel,
  type ASTNode,
  type Expression,
} from '@toolgate/expressions';
import { asLargeInt, fromCel } from './values';

const EXPRESSION_KEY = '$cel';

const BASE = newLanguage().registerVariable('input', 'dyn');
const STEP_LANGUAGE = BASE.clone().registerVariable('steps', 'map<string, dyn>');
const FILTER_LANGUAGE = BASE.clone().registerVariable('event', 'map<string, dyn>');

export type StepScope = { input: unknown; steps: JsonObject };

export interface PlannedStep {
  /** The earlier steps whose outcomes it reads. */
  uses: Set<string>;
  /** Its call's arguments, or none if it is to be skipped. It throws if they cannot be built. */
  argumentsFor(scope: StepScope): JsonObject | undefined;
}

function variablesOf(scope: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(scope).map(([name, value]) => [name, toCel(value, asLargeInt)]),
  );
}

function stepsNamedIn(nodes: ASTNode[]): string[] {
  const isSteps = (node: ASTNode): boolean => node.op === 'id' && node.args === 'steps';
  const named = nodes.flatMap((node) =>
    (node.op === '.' || node.op === '.?') && isSteps(node.args[0]) ? [node.args[1]] : [],
  );
  if (nodes.filter(isSteps).length > named.length) throw new Error('name a step, as steps.<id>');
  return named;
}

/** Only the workflow's own text is compiled here, so nothing in an event or a result ever is. */
function compileTemplate(template: unknown, compile: (source: string) => Expression): Expression {
  if (Array.isArray(template)) {
    const items = template.map((item) => compileTemplate(item, compile));
    return (...scope) => items.map((item) => item(...scope));
  }
  if (!isJsonObject(template)) return () => template;
  if (Object.hasOwn(template, EXPRESSION_KEY)) {
    const source = template[EXPRESSION_KEY];
    if (typeof source === 'string' && Object.keys(template).length === 1) return compile(source);
    throw new Error(`Write an expression as {"${EXPRESSION_KEY}": "…"}, with nothing beside it.`);
  }
  const members = Object.entries(template).map(
    ([key, member]) => [key, compileTemplate(member, compile)] as const,
  );
  return (...scope) => new Map(members.map(([key, member]) => [key, member(...scope)]));
}

/** Throws what is wrong with the step, given the ids of those before it. */
function planStep(step: WorkflowStep, earlier: string[]): PlannedStep {
  if (earlier.includes(step.id)) throw new Error('An earlier step has the same id.');
  if (step.tool.startsWith('core_')) throw new Error('A step cannot call a core_ tool.');
  const uses = new Set<string>();

  function compile(source: string, isCondition: boolean): Expression {
    return compileExpression(source, {
      noun: isCondition ? 'condition' : 'expression',
      language: STEP_LANGUAGE,
      variables: 'A step can use input and steps',
      isCondition,
      inspect(nodes) {
        for (const id of stepsNamedIn(nodes)) {
          if (!earlier.includes(id)) throw new Error(`no earlier step has the id ${id}`);
          uses.add(id);
        }
      },
    });
  }

  const when = compile(step.when ?? 'true', true);
  const build = compileTemplate(step.arguments ?? {}, (source) => compile(source, false));
  return {
    uses,
    argumentsFor(scope) {
      const [variables, size] = [variablesOf(scope), sizeOf(scope)];
      if (!when(variables, size)) return undefined;
      const built = fromCel(build(variables, size));
      if (!isJsonObject(built)) throw new Error('The arguments must be an object.');
      return built;
    },
  };
}

export function planSteps(steps: WorkflowStep[]): PlannedStep[] {
  const ids = steps.map(({ id }) => id);
  return steps.map((step, index) => {
    try {
      return planStep(step, ids.slice(0, index));
    } catch (cause) {
      throw new Error(`Step "${step.id}": ${(cause as Error).message}`, { cause });
    }
  });
}

/** Throws if the filter is not valid. What it gives throws if the filter cannot be evaluated. */
export function compileFilter(source: string): (input: unknown, type?: string) => boolean {
  const evaluate = compileExpression(source, {
    noun: 'filter',
    language: FILTER_LANGUAGE,
    variables: 'A filter can use input and event',
    isCondition: true,
  });
  return (input, type = '') =>
    evaluate(variablesOf({ input, event: { type } }), sizeOf(input)) as boolean;
}
