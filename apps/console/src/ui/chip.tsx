import type { CallStatus } from '@toolgate/contracts/calls';
import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'green' | 'amber' | 'red' | 'blue';

interface Props {
  tone?: Tone;
  children: ReactNode;
}

/** The state that something is in. */
export function Chip({ tone = 'neutral', children }: Props): ReactNode {
  return <span className={`chip ${tone}`}>{children}</span>;
}

export type Status = [words: string, tone: Tone];

export function StatusChip({ status: [words, tone] }: { status: Status }): ReactNode {
  return <Chip tone={tone}>{words}</Chip>;
}

/** What kind of thing something is. */
export function Badge({ tone = 'neutral', children }: Props): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export const CALL_STATUSES: Record<CallStatus, Status> = {
  running: ['Running', 'blue'],
  awaiting_approval: ['Awaiting approval', 'amber'],
  succeeded: ['Succeeded', 'green'],
  failed: ['Failed', 'red'],
  refused: ['Refused', 'red'],
  declined: ['Declined', 'neutral'],
  expired: ['Expired', 'neutral'],
  outcome_unknown: ['Outcome unknown', 'amber'],
};

export function CallStatusChip({ status }: { status: CallStatus }): ReactNode {
  return <StatusChip status={CALL_STATUSES[status]} />;
}
