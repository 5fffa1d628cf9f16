import type { App, ToolKnowledge } from '@toolgate/contracts/policy';

export type Knowledge = Omit<ToolKnowledge, 'names'>;

function matches(pattern: string, name: string): boolean {
  return pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

/** All that the catalogue says of one tool, by its server's name for it. */
export function knowledgeOf(app: App | undefined, upstreamName: string): Knowledge {
  return (app?.tools ?? [])
    .filter(({ names }) => names.some((pattern) => matches(pattern, upstreamName)))
    .reduce<Knowledge>((known, { names, ...more }) => ({ ...known, ...more }), {});
}
