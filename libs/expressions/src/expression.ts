import {
  EvaluationError,
  type ASTNode,
  type Environment,
  type ParseError,
} from '@marcbachmann/cel-js';
import { resetBuilt, stepsFor } from './cost';
import { TextForNumber } from './equality';
import { TooManyDigits } from './fraction';
import { compileRewritten, type Evaluate } from './rewrite';
import { nodesOf, textOf } from './syntax';
import { OutOfTime, TIME_LIMIT_MS, withTimeLimit } from './time-limit';

export interface ExpressionKind {
  /** What messages call it, such as "rule". */
  noun: string;
  language: Environment;
  /** Said when an unknown variable is used. */
  variables: string;
  isCondition: boolean;
  /** Throws if the expression is unusable for a reason that its types do not show. */
  inspect?(nodes: ASTNode[]): void;
}

/** `size` is the `sizeOf` the data. It throws with a message that holds nothing from the data. */
export type Expression = (variables: Record<string, unknown>, size: number) => unknown;

interface Compiled {
  evaluate: Evaluate;
  steps(size: number): number;
}

const MAX_LENGTH = 2000;
const ARITHMETIC = ['+', '-', '*', '/', '%', '-_'];

function compile(source: string, kind: ExpressionKind): Compiled {
  if (source.length > MAX_LENGTH) throw new Error(`it is longer than ${MAX_LENGTH} characters`);
  const { ast, check } = kind.language.parse(source);
  const { error, type } = check();
  if (error?.code === 'unknown_variable') throw new Error(`${error.summary}. ${kind.variables}`);
  if (error) throw error;
  if (kind.isCondition) {
    if (type !== 'bool' && type !== 'dyn') {
      throw new Error(`it must give true or false, not ${type}`);
    }
    if (ARITHMETIC.includes(ast.op)) throw new Error('it must give true or false');
  }
  const nodes = nodesOf(ast);
  kind.inspect?.(nodes);
  return { evaluate: compileRewritten(ast, kind.language), steps: stepsFor(nodes, source.length) };
}

function compileOrExplain(source: string, kind: ExpressionKind): Compiled {
  try {
    return compile(source, kind);
  } catch (cause) {
    const { summary, message, range } = cause as ParseError;
    const place = range ? ` (at character ${range.start + 1})` : '';
    throw new Error(`The ${kind.noun} is not valid: ${summary ?? message}${place}.`, { cause });
  }
}

/** The library's messages quote values, so only the expression's own text is passed on. */
function whyNotEvaluated(error: unknown): string {
  if (error instanceof OutOfTime) return `it took longer than ${TIME_LIMIT_MS} ms`;
  if (error instanceof TooManyDigits || error instanceof TextForNumber) return error.message;
  if (error instanceof RangeError) return 'it builds too much text or too long a list';
  if (!(error instanceof EvaluationError && error.node)) return 'a value does not suit it';
  const part = textOf(error.node);
  return ['no_such_key', 'index_out_of_bounds'].includes(error.code)
    ? `${part} is missing`
    : `a value does not suit ${part}`;
}

/** Compiles CEL that is bounded in time and memory, or throws why it cannot be used. */
export function compileExpression(source: string, kind: ExpressionKind): Expression {
  const { evaluate, steps } = compileOrExplain(source, kind);
  return (variables, size) => {
    let why = 'it did not give true or false';
    try {
      const result: unknown = withTimeLimit(steps(size), () => {
        resetBuilt();
        return evaluate(variables);
      });
      if (!kind.isCondition || typeof result === 'boolean') return result;
    } catch (error) {
      why = whyNotEvaluated(error);
    }
    throw new Error(`The ${kind.noun} could not be evaluated: ${why}.`);
  };
}
