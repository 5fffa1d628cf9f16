import type { ASTNode } from '@marcbachmann/cel-js';
import { nameOf } from './syntax';

/** Characters and list items that one evaluation may produce: four times the largest arguments. */
const MAX_BUILT = 16 * 1024 * 1024;
const STEPS_PER_NODE = 4;
const LOOPS = new Set(['all', 'exists', 'exists_one', 'map', 'filter']);

/** CEL's macros, which only pass on or collect what is there already. */
const PASSES_ON = new Set([...LOOPS, 'has', 'bind', 'or', 'orValue']);

/** Methods that take time in proportion to the product of their operands' sizes at worst. */
const SEARCHES = new Set(['join', 'split', 'contains', 'indexOf', 'lastIndexOf']);

let built = 0;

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

/** The worst case for arguments of a given size. */
export function stepsFor(nodes: ASTNode[], sourceLength: number): (size: number) => number {
  const degree = nodes.reduce((sum, node) => sum + degreeOf(node), 1);
  return (size) => STEPS_PER_NODE * nodes.length * (size + sourceLength) ** degree;
}

/** Whether a node's result has to go through `countBuilt`. */
export function canBuild(node: ASTNode): boolean {
  return ['+', 'call', 'rcall'].includes(node.op) && !PASSES_ON.has(nameOf(node));
}

/** Starts an evaluation. */
export function resetBuilt(): void {
  built = 0;
}

/** Gives the result back, or throws if the evaluation has built too much. */
export function countBuilt(result: unknown): unknown {
  if (typeof result === 'string' || Array.isArray(result) || ArrayBuffer.isView(result)) {
    built += (result as ArrayLike<unknown>).length;
  }
  if (built > MAX_BUILT) throw new RangeError('The expression builds too much.');
  return result;
}
