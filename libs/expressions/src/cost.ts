import type { ASTNode } from '@marcbachmann/cel-js';
import { linearPattern } from './pattern';

/** Characters and list items that one evaluation may produce: four times the largest arguments. */
const MAX_BUILT = 16 * 1024 * 1024;
const STEPS_PER_NODE = 4;
const LOOPS = new Set(['all', 'exists', 'exists_one', 'map', 'filter']);

/** Methods that take time in proportion to the product of their operands' sizes at worst. */
const SEARCHES = new Set(['join', 'split', 'contains', 'indexOf', 'lastIndexOf']);

/**
 * Once an expression is checked, cel-js applies each operator and function through its node's `handle`.
 * It offers no other way to replace or watch a built-in.
 */
export type CheckedNode = ASTNode & { handle?: (...operands: never[]) => unknown };

export interface Cost {
  /** The worst case for arguments of this size. */
  steps(argumentsSize: number): number;
  /** Starts an evaluation. */
  reset(): void;
}

/** A node and everything below it. */
export function nodesOf(part: unknown): ASTNode[] {
  if (Array.isArray(part)) return part.flatMap(nodesOf);
  if (typeof part !== 'object' || part === null || !('op' in part)) return [];
  const node = part as ASTNode;
  return [node, ...nodesOf(node.args)];
}

/** By how much a node can raise the power of the arguments' size in the expression's running time. */
function degreeOf(node: ASTNode): number {
  if (node.op === 'call') {
    // The library parses a duration with an expression that backtracks.
    return node.args[0] === 'duration' && node.args[1][0]?.op !== 'value' ? 2 : 0;
  }
  if (node.op !== 'rcall') return 0;
  const [method, , [operand]] = node.args;
  const isSearchForData = SEARCHES.has(method) && operand !== undefined && operand.op !== 'value';
  return LOOPS.has(method) || method === 'bind' || isSearchForData ? 1 : 0;
}

/** CEL specifies RE2, and cel-js would use JavaScript's backtracking expressions. */
function useLinearMatching(node: CheckedNode, source: ASTNode | undefined): void {
  if (source?.op !== 'value' || typeof source.args !== 'string') {
    throw new Error('matches() takes its pattern as text in quotes');
  }
  const pattern = linearPattern(source.args);
  node.handle = ([text]: unknown[]) => {
    if (typeof text !== 'string') throw new TypeError('Only text can be matched.');
    return pattern.test(text);
  };
}

/** Bounds what a checked expression can build and match. Throws if it holds a pattern that is unusable. */
export function boundCost(nodes: CheckedNode[], sourceLength: number): Cost {
  let built = 0;
  for (const node of nodes) {
    const { handle } = node;
    if (node.op === 'rcall' && node.args[0] === 'matches') {
      useLinearMatching(node, node.args[2][0]);
    } else if (handle && (node.op === '+' || node.op === 'rcall' || node.op === 'call')) {
      node.handle = (...operands) => {
        const result = handle(...operands);
        built += (result as { length?: number } | null)?.length ?? 0;
        if (built > MAX_BUILT) throw new RangeError('The expression builds too much.');
        return result;
      };
    }
  }
  const degree = nodes.reduce((sum, node) => sum + degreeOf(node), 1);
  return {
    steps: (size) => STEPS_PER_NODE * nodes.length * (size + sourceLength) ** degree,
    reset: () => {
      built = 0;
    },
  };
}
