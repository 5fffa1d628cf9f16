import type { ASTNode } from '@marcbachmann/cel-js';

/** A node and everything below it, each before its parts. */
export function nodesOf(part: unknown): ASTNode[] {
  if (Array.isArray(part)) return part.flatMap(nodesOf);
  if (typeof part !== 'object' || part === null || !('op' in part)) return [];
  const node = part as ASTNode;
  return [node, ...nodesOf(node.args)];
}

/** The function or method that a node calls, or else its operator. */
export function nameOf(node: ASTNode): string {
  return node.op === 'call' || node.op === 'rcall' ? node.args[0] : node.op;
}

export function textOf(node: ASTNode): string {
  return node.input.slice(node.start, node.end);
}

/**
 * A node as CEL, with its parts as `part` writes them. The library's `serialize` has no such hook, and
 * a node's range may cut through brackets, so only literals and names are copied from the source.
 */
export function write(node: ASTNode, part: (node: ASTNode) => string): string {
  const list = (nodes: ASTNode[]): string => nodes.map(part).join(', ');
  switch (node.op) {
    case 'value':
    case 'id':
      return textOf(node);
    case '.':
    case '.?':
      return `${part(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
      return `${part(node.args[0])}[${part(node.args[1])}]`;
    case '[?]':
      return `${part(node.args[0])}[?${part(node.args[1])}]`;
    case 'call':
      return `${node.args[0]}(${list(node.args[1])})`;
    case 'rcall':
      return `${part(node.args[1])}.${node.args[0]}(${list(node.args[2])})`;
    case 'list':
      return `[${list(node.args)}]`;
    case 'map':
      return `{${node.args.map((entry) => entry.map(part).join(': ')).join(', ')}}`;
    case '?:':
      return `${part(node.args[0])} ? ${part(node.args[1])} : ${part(node.args[2])}`;
    case '!_':
      return `!${part(node.args)}`;
    case '-_':
      return `-${part(node.args)}`;
    default:
      return node.args.map(part).join(` ${node.op} `);
  }
}

/** What an operator, a function or a method is applied to. */
export function operandsOf(node: ASTNode): ASTNode[] {
  if (node.op === 'call') return node.args[1];
  if (node.op === 'rcall') return [node.args[1], ...node.args[2]];
  return [node.args].flat() as ASTNode[];
}
