// cel-js lets no built-in be replaced or watched. So once an expression has passed its check, it is
// written anew with our macros around the parts concerned: `a + 1 > b` runs as
// `exact(counted(exact(a + 1)) > b)`. Users cannot call the macros, which their language lacks.

import {
  EvaluationError,
  TypeError as CheckError,
  type ASTNode,
  type Environment,
} from '@marcbachmann/cel-js';
import { canBuild } from './cost';
import { exactOperatorFor } from './exact-operators';
import { withMacros, type Wrapper } from './macros';
import { nameOf, nodesOf, write } from './syntax';

export type Evaluate = (variables: Record<string, unknown>) => unknown;

const NEEDS_BRACKETS = new Set(['&&', '||', '?:', '!_']);

/** Innermost first. */
function wrappersOf(node: ASTNode): Wrapper[] {
  if (node.op === 'value') return typeof node.args === 'number' ? ['allDigits', 'anyDouble'] : [];
  if (nameOf(node) === 'matches') return ['linear'];
  const wrappers: Wrapper[] = [];
  if (exactOperatorFor(node)) wrappers.push('exact');
  if (nameOf(node) === 'double') wrappers.push('anyDouble');
  if (canBuild(node)) wrappers.push('counted');
  return wrappers;
}

function rewrite(node: ASTNode): string {
  const text = write(node, rewrite);
  if (NEEDS_BRACKETS.has(node.op)) return `(${text})`;
  return wrappersOf(node).reduce((inner, wrapper) => `${wrapper}(${inner})`, text);
}

/** The user's node for a place in the rewritten expression. A wrapper stands for what it wraps. */
function originalOf(place: ASTNode, rewritten: ASTNode, original: ASTNode): ASTNode | undefined {
  const originals = nodesOf(original).flatMap((node) => [
    node,
    ...wrappersOf(node).map(() => node),
  ]);
  const isPlace = ({ start, end }: ASTNode): boolean => start === place.start && end === place.end;
  return originals[nodesOf(rewritten).findIndex(isPlace)];
}

/** Has a checked expression use exact numbers, RE2 and bounded memory. Errors point into `original`. */
export function compileRewritten(original: ASTNode, language: Environment): Evaluate {
  const evaluate = withMacros(language).parse(rewrite(original));

  function inOwnText(error: unknown): unknown {
    if (!(error instanceof EvaluationError || error instanceof CheckError) || !error.node) {
      return error;
    }
    const node = originalOf(error.node, evaluate.ast, original);
    const options = { code: error.code, message: error.summary, node };
    return error instanceof CheckError ? new CheckError(options) : new EvaluationError(options);
  }

  const { error } = evaluate.check();
  if (error) throw inOwnText(error);
  return (variables) => {
    try {
      return evaluate(variables);
    } catch (error) {
      throw inOwnText(error);
    }
  };
}
