import type { Body, RecordTable } from '@toolgate/bus';
import type { CallHeader, Run } from '@toolgate/contracts/calls';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { Outcome, Reservation, Upstream } from '../adapter';
import type { Link } from '../open-connections/link';

/** A call that policy has cleared, from when the connector takes it until it has ended. */
export interface Job extends Pick<Run, 'target' | 'deadline' | 'quoted_micros'> {
  call: CallHeader;
  body?: Body;
  isRedelivered: boolean;
  /** The place in the state stream of the settings under which policy last let it run. */
  clearedAt: number;
  /** Why it must not leave. Once set, it stays. */
  refusal?: Outcome;
  reservation?: Reservation;
  /** What was open when its session was reserved. */
  reservedOn?: Upstream;
}

/** True for a change or an approved call. Any other is a free read, which may be repeated. */
export function isSentOnce({ call, target }: Job): boolean {
  return target.permission !== 'read' || call.approved !== undefined;
}

export function isPastDeadline({ deadline }: Job, now: number): boolean {
  return now >= deadline;
}

export function accountOf({ accounts }: Link, { call }: Job): string | undefined {
  return accounts?.of(call.approved?.by ?? call.person);
}

export function timeoutMsOf(models: RecordTable, { call, target }: Job): number {
  const connection = models.get(CONNECTIONS, call.workspace, target.connection);
  return (connection?.timeout_seconds ?? 0) * SECOND_MS;
}
