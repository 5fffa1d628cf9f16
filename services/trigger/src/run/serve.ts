import { newId } from '@toolgate/bus';
import { getActivity, type ActivityDetail } from '@toolgate/contracts/audit';
import { isAmong, predates, viewersOf } from '@toolgate/contracts/calls';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { stringifyExact } from '@toolgate/contracts/json';
import { toPage } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import {
  cancelWorkflowRun,
  getWorkflowRun,
  listWorkflowRuns,
  MAX_EVENT_BYTES,
  startWorkflow,
  type WorkflowRun,
} from '@toolgate/contracts/trigger';
import type { ServiceContext } from '@toolgate/service';
import { personOf } from '../settings/records';
import { findWorkflow } from '../settings/serve-workflows';
import { keyOriginOfRun } from './key-origin';
import { inputOf, newRun, type Run } from './run';
import type { RunStore } from './store';

function viewOf(run: Run): WorkflowRun {
  const { _id: id, workflow, agent, person, started_by, status, error, ended_at } = run;
  return {
    ...{ id, workflow, agent, person, started_by, status, error },
    steps: run.steps.map(({ id, tool, status, call_id, approval_id }) => ({
      id,
      tool,
      status,
      call_id,
      approval_id,
    })),
    started_at: new Date(run.started_at).toISOString(),
    ended_at: ended_at === undefined ? undefined : new Date(ended_at).toISOString(),
  };
}

export function serveRuns(context: ServiceContext, store: RunStore, wake: () => void): void {
  async function findRun(caller: Caller, id: string): Promise<Run> {
    const run = await store.get(caller.workspace, id);
    const isOwn = run?.person === caller.id && !predates(run.started_at, caller);
    return found(caller.role !== 'member' || isOwn ? run : null, `run "${id}"`);
  }

  /** The activity log decides who sees a call's arguments and result. */
  async function detailsOf(caller: Caller, id?: string): Promise<ActivityDetail['details']> {
    return id === undefined ? undefined : (await context.ask(getActivity, caller, { id })).details;
  }

  context.serve(startWorkflow, async ({ id, input = {} }, caller) => {
    const workflow = await findWorkflow(context, caller, id);
    if (!workflow.enabled) {
      const next_step = 'Review it and switch it on first.';
      throw new ToolgateError('conflict', { why: `The workflow "${id}" is off.`, next_step });
    }
    const input_json = stringifyExact(input);
    if (Buffer.byteLength(input_json) > MAX_EVENT_BYTES) {
      throw new ToolgateError('too_large', { why: 'The input is larger than 1 MiB.' });
    }
    const { workspace, id: starter } = caller;
    const person = personOf(context, workspace, workflow);
    const run = newRun(workflow, {
      _id: newId('wfr'),
      workspace,
      agent: workflow.agent,
      person,
      key_origin: keyOriginOfRun(context.models, { workspace, person, workflow, starter }),
      started_by: { person: starter },
      started_at: Date.now(),
      input_json,
    });
    await store.add(run);
    wake();
    return viewOf(run);
  });

  context.serve(listWorkflowRuns, async ({ limit, cursor, trigger, ...filter }, caller) => {
    const { workspace, role, id: person, since = 0 } = caller;
    const own = role === 'member' ? { person, started_at: { $gt: since } } : {};
    const which = { ...filter, ...own, workspace, 'started_by.trigger': trigger };
    return toPage((await store.list(which, limit + 1, cursor)).map(viewOf), limit, ({ id }) => id);
  });

  context.serve(getWorkflowRun, async ({ id }, caller) => {
    const run = await findRun(caller, id);
    const view = viewOf(run);
    const showsInput = !run.is_erased && isAmong(viewersOf(run), caller, run.started_at);
    const input = showsInput ? inputOf(run) : undefined;
    const steps = view.steps.map(async (step) => ({
      ...step,
      details: await detailsOf(caller, step.call_id),
    }));
    return { ...view, input, steps: await Promise.all(steps) };
  });

  context.serve(cancelWorkflowRun, async ({ id }, caller) => {
    const run = await findRun(caller, id);
    if (!(await store.makeDueNow({ _id: id }, { is_cancelled: true }))) {
      throw new ToolgateError('conflict', { why: 'The run has already ended.' });
    }
    wake();
    // Its step may be queued in the connector, under a call's id that the run has yet to learn.
    await context.bus.cancel({ workspace: caller.workspace, id, even_if_approved: true });
    await context.records.change(caller, async (change) => {
      change.note(caller.workspace, { action: 'workflow.run_cancelled', target: id });
    });
    return viewOf(run);
  });
}
