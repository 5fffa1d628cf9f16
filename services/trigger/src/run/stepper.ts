import { withdrawCall } from '@toolgate/contracts/approval';
import { readCall } from '@toolgate/contracts/audit';
import { hasEnded, type Call } from '@toolgate/contracts/calls';
import { problem, ToolgateError, type ErrorCode } from '@toolgate/contracts/errors';
import { placeStep } from '@toolgate/contracts/gateway';
import { parseExact, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { DAY_MS, MAX_WAIT_SECONDS, MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { stepsOf } from '../settings/records';
import { outcomeOf } from '../workflow/outcome';
import { planSteps, type PlannedStep } from '../workflow/plan';
import { agentOf, inputOf, type NextState, type Run, type StepState } from './run';
import { putOff } from './put-off';
import type { RunStore } from './store';

const MAX_OUTCOMES_BYTES = 8 * 1024 * 1024;

/** An idempotency key lasts longer than this. Later, asking again might make a second call. */
const ASK_AGAIN_MS = DAY_MS;

function failure(step: StepState, code: ErrorCode, why: string, next_step?: string): NextState {
  const error = problem(code, { why: `Step "${step.id}": ${why}`, next_step });
  return { status: 'failed', error };
}

function faultyStep(step: StepState, why: string): NextState {
  step.status = 'failed';
  return failure(step, 'invalid_arguments', why, 'Correct the workflow or its input.');
}

/** A hint usually wakes the run sooner. It may be lost, so the run also looks, ever less often. */
function lookAgainAt({ begun_at = 0 }: StepState, now: number): number {
  return now + Math.min(SECOND_MS + (now - begun_at) / 4, MINUTE_MS);
}

/**
 * Takes one run as far as it can go. A step's call is placed under an idempotency key, so a step
 * that was under way in a crash is asked for again and gets its first call back.
 */
export class Stepper {
  private readonly plan: PlannedStep[];
  private readonly outcomes: JsonObject;

  constructor(
    private readonly context: ServiceContext,
    private readonly store: RunStore,
    private readonly run: Run,
  ) {
    this.plan = planSteps(stepsOf(run));
    this.outcomes = parseExact(run.outcomes_json ?? '{}') as JsonObject;
  }

  async advance(): Promise<NextState> {
    for (const [index, step] of this.run.steps.entries()) {
      if (step.status === 'succeeded' || step.status === 'skipped') continue;
      if (this.run.is_cancelled && step.begun_at === undefined) return { status: 'cancelled' };
      const rest = await this.take(step, this.plan[index] as PlannedStep);
      if (rest) return rest;
    }
    return { status: 'succeeded' };
  }

  /** Answers with nothing if the run can go on. */
  private async take(step: StepState, planned: PlannedStep): Promise<NextState | undefined> {
    if (step.call_id !== undefined) return this.follow(step, await this.read(step.call_id));
    let args: JsonObject | undefined;
    try {
      args = planned.argumentsFor({ input: inputOf(this.run), steps: this.outcomes });
    } catch (error) {
      return faultyStep(step, (error as Error).message);
    }
    if (args === undefined) {
      step.status = 'skipped';
      return this.keep(step, { status: 'skipped' });
    }

    step.status = 'running';
    step.begun_at ??= Date.now();
    await this.store.saveProgress(this.run);
    const call = Date.now() - step.begun_at < ASK_AGAIN_MS && (await this.place(step, args));
    if (call) return this.follow(step, call);
    step.status = 'outcome_unknown';
    return failure(step, 'outcome_unknown', 'It was cut off, and its call may have been made.');
  }

  private async place(step: StepState, args: JsonObject): Promise<Call | undefined> {
    const { _id: run, workflow = '', person, key, started_by } = this.run;
    try {
      return await this.context.ask(placeStep, agentOf(this.run), {
        request: { tool: step.tool, arguments: args, on_behalf_of: person },
        key: `${key} ${step.id} ${step.put_off?.times ?? 0}`,
        started_by: { ...started_by, workflow, run, step: step.id },
      });
    } catch (error) {
      // The step's idempotency key was first used for another person, whom the agent then acted
      // for.
      if (error instanceof ToolgateError && error.problem.code === 'idempotency_conflict') {
        return undefined;
      }
      throw error;
    }
  }

  private read(id: string): Promise<Call> {
    const lookup = { id, wait: MAX_WAIT_SECONDS, stop_at_approval: true };
    return this.context.ask(readCall, agentOf(this.run), lookup);
  }

  private async follow(step: StepState, call: Call): Promise<NextState | undefined> {
    const { id, status, approval, error } = call;
    Object.assign(step, { status, call_id: id, approval_id: approval?.id });
    if (status === 'awaiting_approval') {
      if (this.run.is_cancelled) await this.withdraw(id);
      return { status, until: lookAgainAt(step, Date.now()), waits_for: approval?.id };
    }
    if (!hasEnded(status)) return { status, until: Date.now() };
    if (call.result_erased && status === 'succeeded' && this.isReadLater(step)) {
      const why = 'Its result was erased before the later steps could read it.';
      return failure(step, 'not_found', why, 'Start the workflow again.');
    }
    if (status === 'succeeded') return this.keep(step, outcomeOf(call));
    if (this.run.is_cancelled) return { status: 'cancelled' };
    const later = putOff(step, call, Date.now());
    if (later) return later;
    // The call's own error may quote its arguments, which not all who see the run may see.
    const code = error?.code ?? 'tool_error';
    return failure(step, code, problem(code).why, `See the call ${id} in activity.`);
  }

  private async withdraw(id: string): Promise<void> {
    await this.context.ask(withdrawCall, agentOf(this.run), { id }).catch((error: unknown) => {
      const code = error instanceof ToolgateError && error.problem.code;
      if (code !== 'already_answered') throw error;
    });
  }

  private isReadLater({ id }: StepState): boolean {
    return this.plan.some(({ uses }) => uses.has(id));
  }

  private keep(step: StepState, outcome: JsonObject): NextState | undefined {
    if (!this.isReadLater(step)) return undefined;
    const json = stringifyExact({ ...this.outcomes, [step.id]: outcome });
    if (Buffer.byteLength(json) > MAX_OUTCOMES_BYTES) {
      return failure(step, 'result_too_large', 'The results that later steps read exceed 8 MiB.');
    }
    // Read back, so that later steps see the same with or without a crash in between.
    Object.assign(this.outcomes, parseExact(json));
    this.run.outcomes_json = json;
    return undefined;
  }
}
