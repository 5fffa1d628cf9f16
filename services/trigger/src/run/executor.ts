import { coalesce } from '@toolgate/bus';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { eitherRemovedAt } from '@toolgate/contracts/workspace';
import { waitAtMost, type ServiceContext } from '@toolgate/service';
import type { Settings } from '../settings/settings';
import { handOver } from './hand-over';
import type { Run } from './run';
import { Stepper } from './stepper';
import { RunTakenOver, type RunStore } from './store';

const MAX_AT_ONCE = 200;
const STOP_GRACE_MS = 2 * SECOND_MS;

/** Takes up the runs that are due. One that it drops, or dies with, is due again within seconds. */
export class RunExecutor {
  private readonly working = new Map<Run, Promise<void>>();
  private isStopping = false;

  constructor(
    private readonly context: ServiceContext,
    private readonly settings: Settings,
    private readonly store: RunStore,
  ) {}

  readonly wake = (): void => {
    this.takeDue().catch((err: unknown) => this.context.log.warn({ err }, 'Runs will be resumed'));
  };

  keepHolding(): Promise<void> {
    return this.store.keepHolding([...this.working.keys()]);
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    await waitAtMost(STOP_GRACE_MS, Promise.all(this.working.values()));
  }

  readonly takeDue = coalesce(() =>
    this.store.takeDue(
      () => !this.isStopping && this.working.size < MAX_AT_ONCE,
      (run) =>
        this.working.set(
          run,
          this.work(run).finally(() => this.release(run)),
        ),
    ),
  );

  private async work(run: Run): Promise<void> {
    const { context, settings, store } = this;
    try {
      if (await this.hasOutlivedAnId(run)) run.is_cancelled = true;
      const next = await (run.workflow === undefined
        ? handOver(context, settings, run)
        : new Stepper(context, store, run).advance());
      await store.leave(run, next, Date.now());
    } catch (err) {
      if (err instanceof RunTakenOver) return;
      context.log.warn({ err, run_id: run._id }, 'A run will be resumed');
    }
  }

  /** Whether its agent or person was removed. It must not go on as, or for, the id's next owner. */
  private async hasOutlivedAnId(run: Run): Promise<boolean> {
    const { models } = this.context;
    if (!models.isCurrent()) await models.confirm();
    return run.started_at <= eitherRemovedAt(models, run);
  }

  private release(run: Run): void {
    const wasFull = this.working.size >= MAX_AT_ONCE;
    this.working.delete(run);
    if (wasFull) this.wake();
  }
}
