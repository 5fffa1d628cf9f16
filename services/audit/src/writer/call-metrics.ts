import { FinalStatus } from '@toolgate/contracts/calls';
import { MICROS_PER_DOLLAR, SECOND_MS } from '@toolgate/contracts/primitives';
import type { Cleanup, Metrics, ServiceContext } from '@toolgate/service';
import type { CallRecord } from '../calls/call-record';

const DECISIONS = {
  name: 'toolgate_decisions_total',
  help: 'Policy’s first verdict on each call.',
  labels: ['verdict'],
};
const CALLS = { name: 'toolgate_calls_total', help: 'Calls that ended.', labels: ['status'] };
const ERRORS = {
  name: 'toolgate_call_errors_total',
  help: 'Calls that were refused or failed.',
  labels: ['code'],
};
const SPEND = { name: 'toolgate_spend_dollars_total', help: 'What paid calls were charged.' };
const STAGES = {
  name: 'toolgate_call_stage_seconds',
  help: 'How long calls spent in each stage.',
  labels: ['stage'],
};
const RECORD_LAG = {
  name: 'toolgate_record_lag_seconds',
  help: 'The age of the oldest event that is not on record.',
};
const QUEUES = {
  name: 'toolgate_queue_messages',
  help: 'Messages that wait for a reader, or that it is working on.',
  labels: ['reader', 'state'],
};
const STREAM = {
  name: 'toolgate_call_stream_bytes',
  help: 'The size of the call stream, with its large bodies.',
};

/** What one commit put on record for the first time. */
export class CommitTotals {
  readonly decided: CallRecord[] = [];
  readonly ended: CallRecord[] = [];
  chargedMicros = 0;
}

function timeStages(metrics: Metrics, { decided, ended }: CommitTotals): void {
  const stages = metrics.histogram(STAGES);
  const decide = stages.of('decide');
  const approval = stages.of('approval');
  const dispatch = stages.of('dispatch');
  const upstream = stages.of('upstream');
  for (const { received_at, decided_at = received_at } of decided) {
    decide.add(decided_at - received_at);
  }
  for (const { received_at, decided_at = received_at, answer, sent_at, ended_at = 0 } of ended) {
    if (answer) approval.add(answer.at - decided_at);
    if (sent_at === undefined) continue;
    dispatch.add(sent_at - (answer?.at ?? decided_at));
    upstream.add(ended_at - sent_at);
  }
}

/** The writer sees each call once, so counting here costs the call itself nothing. */
export function countCalls(metrics: Metrics, totals: CommitTotals): void {
  const decisions = metrics.counter(DECISIONS, ['run', 'wait', 'refuse']);
  const calls = metrics.counter(CALLS, FinalStatus.options);
  const errors = metrics.counter(ERRORS, ['out_of_credits']);
  for (const { decision } of totals.decided) decisions.add(decision);
  for (const { status, error } of totals.ended) {
    calls.add(status);
    if (error) errors.add(error.code);
  }
  metrics.counter(SPEND).add('', totals.chargedMicros / MICROS_PER_DOLLAR);
  timeStages(metrics, totals);
}

export function watchLag({ metrics }: ServiceContext, lagMs: () => number): Cleanup {
  countCalls(metrics, new CommitTotals());
  return metrics.gauge(RECORD_LAG, () => [[lagMs() / SECOND_MS]]);
}

export function watchQueues({ bus, metrics }: ServiceContext): Cleanup[] {
  return [
    metrics.gauge(STREAM, async () => [[await bus.backlog.streamBytes()]]),
    metrics.gauge(QUEUES, async () =>
      (await bus.backlog.ofReaders()).flatMap(({ reader, waiting, inProgress }) => [
        [waiting, reader, 'waiting'],
        [inProgress, reader, 'in_progress'],
      ]),
    ),
  ];
}
