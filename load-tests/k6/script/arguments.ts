// k6 shares the machine with Toolgate, so bodies are joined from JSON that was written beforehand,
// and answers are searched and not parsed.
import { prose } from '../../shared/prose';
import type { Stage } from '../plan';
import { hasStatus, plan } from './tally';

const SMALL_SIZES = [0, 50, 100, 200, 300, 400, 500, 700, 900];

/** Escapes make prose about 3% longer. */
const escaped = (bytes: number): string => JSON.stringify(prose(bytes / 1.03)).slice(1, -1);

const SMALL = SMALL_SIZES.map(escaped);
const MEDIUM = escaped(10_000);
const LARGE = escaped(100_000);

/** 1% large and 9% medium. The cycle is prime, so as not to fall in step with agents or tools. */
function paddingOf(turn: number): string {
  const place = turn % 101;
  if (place === 50) return LARGE;
  return place % 11 === 5 && place < 99 ? MEDIUM : (SMALL[turn % SMALL.length] as string);
}

/** `"text":"…"`, as it stands in the arguments and must stand in the result. */
export function textField(stage: Stage, turn: number): string {
  return `"text":"Call ${plan.run} ${stage.name} x${turn.toString(36)}. ${paddingOf(turn)}"`;
}

export const callBody = (tool: string, field: string): string =>
  `{"tool":"${tool}","arguments":{${field}}}`;

export const echoes = (answer: string, field: string): boolean =>
  hasStatus(answer, 'succeeded') && answer.includes(field);
