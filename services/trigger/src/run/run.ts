import { randomUUID } from 'node:crypto';
import type { Problem } from '@toolgate/contracts/errors';
import { parseExact } from '@toolgate/contracts/json';
import type { Caller, KeyOrigin } from '@toolgate/contracts/primitives';
import type { RunStatus, RunStep, WorkflowRun } from '@toolgate/contracts/trigger';
import { stepsOf, type StoredWorkflow } from '../settings/records';

export interface StepState extends RunStep {
  /** Stored before the call is first asked for. */
  begun_at?: number;
  /** The calls for it that met a rate limit or a pause, and when the first did. */
  put_off?: { times: number; since: number };
}

/** A workflow's run or, without a workflow, an event's hand-over to a runtime. */
export interface Run extends Pick<WorkflowRun, 'agent' | 'person' | 'started_by' | 'error'> {
  _id: string;
  workspace: string;
  workflow?: string;
  /** The steps as they were when it started. */
  steps_json: string;
  /** The secret prefix of its steps' idempotency keys, so the agent's own keys cannot clash. */
  key: string;
  key_origin?: KeyOrigin;
  event_type?: string;
  /** When its event came, if that was kept and started later. */
  event_at?: number;
  /** Absent once erased, which is never before the run ends. */
  input_json?: string;
  /** One of its calls was erased, so its input is shown no more, and goes when the run ends. */
  is_erased?: boolean;
  /** The outcomes that later steps read, by step. They go when the run ends. */
  outcomes_json?: string;
  status: RunStatus;
  steps: StepState[];
  attempts: number;
  is_cancelled?: boolean;
  started_at: number;
  ended_at?: number;
  /** When to take it up. Absent once it has ended. */
  not_before?: number;
  /** Differs each time that it is taken up. Only the holder can write. */
  holder?: string;
  /** The proposal that it waits for. */
  waits_for?: string;
  delete_at?: Date;
}

/** The state in which an executor leaves a run: ended, or to be taken up again at `until`. */
export type NextState =
  | { status: 'succeeded' | 'failed' | 'cancelled'; error?: Problem }
  | { status: 'running' | 'awaiting_approval'; until: number; waits_for?: string; error?: Problem };

export const runIdOf = (eventId: string): string => eventId.replace('evt_', 'wfr_');

export function agentOf({ workspace, agent, key_origin }: Run): Caller {
  return { kind: 'agent', id: agent, workspace, key_origin };
}

export function newRun(
  workflow: StoredWorkflow | undefined,
  start: Omit<Run, 'steps_json' | 'key' | 'status' | 'steps' | 'attempts'>,
): Run {
  const steps_json = workflow?.steps_json ?? '[]';
  return {
    ...start,
    workflow: workflow?.id,
    steps_json,
    key: randomUUID(),
    status: 'running',
    steps: stepsOf({ steps_json }).map(({ id, tool }) => ({ id, tool, status: 'not_reached' })),
    attempts: 0,
  };
}

export function inputOf({ input_json }: Run): unknown {
  return input_json === undefined ? undefined : parseExact(input_json);
}
