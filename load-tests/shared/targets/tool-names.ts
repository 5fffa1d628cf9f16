export const CONNECTIONS = 10;
export const WRITE_EVERY = 10;

export const isWrite = (index: number): boolean => index % WRITE_EVERY === WRITE_EVERY - 1;

export const upstreamName = (index: number): string =>
  `${isWrite(index) ? 'save_note' : 'get_record'}_${index}`;

/** Tools are dealt out to the connections ten at a time: nine reads and a write. */
export const connectionOf = (index: number): string =>
  `app${Math.floor(index / WRITE_EVERY) % CONNECTIONS}`;

export const toolName = (index: number): string => `${connectionOf(index)}__${upstreamName(index)}`;

/** The nth read, or write, going round all of that kind among `tools`. */
export function nthTool(kind: 'read' | 'write', turn: number, tools: number): string {
  const groups = tools / WRITE_EVERY;
  const place = kind === 'write' ? WRITE_EVERY - 1 : Math.floor(turn / groups) % (WRITE_EVERY - 1);
  return toolName((turn % groups) * WRITE_EVERY + place);
}

/** Tools on connections of their own, each for one purpose. */
export const HELD_TOOL = `held__${upstreamName(WRITE_EVERY - 1)}`;
export const BLOCKED_TOOL = `held__${upstreamName(0)}`;
export const HANGING_TOOL = `hanging__${upstreamName(0)}`;
export const LIMITED_TOOL = `limited__${upstreamName(0)}`;
export const PAID_TOOL = 'monid__paid';

export const keyOf = (secret: string, holder: number | 'owner'): string => `${secret}-${holder}`;
