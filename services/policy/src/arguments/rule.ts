import { ExactNumber, type JsonObject } from '@toolgate/contracts/json';
import {
  compileExpression,
  newLanguage,
  sizeOf,
  toCel,
  type ASTNode,
  type ExpressionKind,
} from '@toolgate/expressions';

interface RuleInput {
  args: JsonObject;
  agent: { id: string; level: number };
  person: { id: string; role: string } | null;
}

/** A type of its own, so that a misspelt field is found when the rule is compiled. */
class RuleAgent {
  constructor(
    readonly id: string,
    readonly level: bigint,
  ) {}
}

const PERSON_FIELDS = ['id', 'role'];

function assertPersonFields(nodes: ASTNode[]): void {
  for (const node of nodes) {
    if (node.op !== '.' && node.op !== '.?') continue;
    const [owner, field] = node.args;
    if (owner.op === 'id' && owner.args === 'person' && !PERSON_FIELDS.includes(field)) {
      throw new Error(`person has an id and a role, but no ${field}`);
    }
  }
}

const RULE: ExpressionKind = {
  noun: 'rule',
  // `person` is dynamic because a declared type cannot be null.
  language: newLanguage()
    .registerType('Agent', { ctor: RuleAgent, fields: { id: 'string', level: 'int' } })
    .registerVariable('args', 'map<string, dyn>')
    .registerVariable('agent', 'Agent')
    .registerVariable('person', 'dyn'),
  variables: 'A rule can use args, agent and person',
  isCondition: true,
  inspect: assertPersonFields,
};

/** Whether it holds a long number, or a key that hides the `constructor` by which cel-js tells types. */
function needsConverting(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof ExactNumber) return true;
  if (Array.isArray(value)) return value.some(needsConverting);
  for (const key in value) {
    if (key === 'constructor' || needsConverting(value[key as keyof object])) return true;
  }
  return false;
}

/**
 * Compiles a CEL condition, or throws why it cannot be used. The condition throws when it cannot be
 * evaluated, with a message that holds nothing from the arguments.
 */
export function compileRule(when: string): (input: RuleInput) => boolean {
  const evaluate = compileExpression(when, RULE);
  return ({ args, agent, person }) => {
    const variables = {
      args: needsConverting(args) ? toCel(args) : args,
      agent: new RuleAgent(agent.id, BigInt(agent.level)),
      person,
    };
    return evaluate(variables, sizeOf(args)) as boolean;
  };
}
