import { HOUR_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import type { Schedule } from '@toolgate/contracts/trigger';
import { perRecord } from '@toolgate/service';
import { Cron } from 'croner';

/** A time that was missed by more than this is skipped. */
const CATCH_UP_MS = HOUR_MS;

const cronOf = perRecord(({ cron, time_zone }: Schedule) => {
  const advice = 'Write the schedule as five fields, such as "0 9 * * MON-FRI".';
  // Croner would take a text with a colon for a date.
  if (cron.includes(':')) throw new Error(advice);
  try {
    return new Cron(cron, { timezone: time_zone });
  } catch (cause) {
    throw new Error(`${(cause as Error).message.replace(/\.$/, '')}. ${advice}`, { cause });
  }
});

export function nextTime(schedule: Schedule, after: number): number | undefined {
  return cronOf(schedule).nextRun(new Date(after))?.getTime();
}

/** The latest time that has come since `since`, unless it is too long ago. */
export function dueTime(schedule: Schedule, since: number, now: number): number | undefined {
  const firstAfter = (after: number): number | undefined => {
    const next = nextTime(schedule, after);
    return next !== undefined && next <= now ? next : undefined;
  };
  // Halving finds it in a dozen steps, however many times were missed.
  let due = firstAfter(Math.max(since, now - CATCH_UP_MS));
  for (let until = now; due !== undefined && until - due >= SECOND_MS;) {
    const middle = Math.floor((due + until) / 2);
    const later = firstAfter(middle);
    if (later === undefined || later <= due) until = middle;
    else due = later;
  }
  return due;
}
