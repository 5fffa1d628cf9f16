import { SECOND_MS } from '@toolgate/contracts/primitives';
import { percentile, tally } from '../shared/figures';
import type { Violation } from './checker';
import type { Run, Wave } from './run';

export const RECOVERY_TARGET_MS = 10 * SECOND_MS;
const SHOWN_PER_RULE = 3;

export const seconds = (ms: number): string => `${(ms / SECOND_MS).toFixed(1)} s`;

function recoveryOf(waves: Wave[]): string {
  const times = waves.map(({ recoveryMs }) => recoveryMs);
  const at = (share: number): string => seconds(percentile(times, share) || 0);
  const late = times.filter((ms) => ms > RECOVERY_TARGET_MS).length;
  return (
    `median ${at(0.5)}, p95 ${at(0.95)}, longest ${at(1)}; ` +
    `${late} of ${times.length} waves over ${seconds(RECOVERY_TARGET_MS)}`
  );
}

export function report({ waves, history, failure }: Run, violations: Violation[]): string {
  const faults = waves.flatMap((wave) => wave.faults);
  const replies = history.intents.flatMap(({ told }) => told);
  const examples = [...new Set(violations.map(({ rule }) => rule))].flatMap((rule) =>
    violations.filter((each) => each.rule === rule).slice(0, SHOWN_PER_RULE),
  );
  return [
    `${faults.length} faults: ${tally(faults)}`,
    `${history.intents.length} intents: ${tally(history.intents.map(({ kind }) => kind))}`,
    `By door: ${tally(history.intents.map(({ door }) => door))}`,
    `${history.outsiderReplies.length} replies to outsiders`,
    `${history.record.length} calls on record: ${tally(history.record.map((call) => call.status))}`,
    `Replies: ${tally(replies.map(({ code, status }) => String(code ?? status)))}`,
    `${history.arrivals.length} calls reached an upstream`,
    `Time to service: ${recoveryOf(waves)}`,
    ...(failure ? [`Broken off: ${failure}`] : []),
    `${violations.length} violations. ${tally(violations.map(({ rule }) => rule))}`,
    ...examples.map(({ rule, detail }) => `  ${rule}: ${detail}`),
  ].join('\n');
}
