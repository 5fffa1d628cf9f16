import { coalesce } from '@toolgate/bus';
import { PROPOSAL_HINTS, type ProposalHint } from '@toolgate/contracts/approval';
import { RETENTIONS } from '@toolgate/contracts/audit';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { AGENTS, FORMER_AGENTS, FORMER_PEOPLE, WORKSPACES } from '@toolgate/contracts/workspace';
import {
  lastApplied,
  sweepEachMinute,
  whileLeased,
  type Service,
  type ServiceContext,
} from '@toolgate/service';
import { Dispatcher } from './event/dispatcher';
import { Intake } from './event/intake';
import { serveKeptEvents } from './event/kept';
import { EventStore } from './event/store';
import { MIGRATIONS } from './migrations';
import { NEEDS } from './needs';
import { afterRestore } from './run/after-restore';
import { eraseCopies, eraseOldInputs } from './run/erasure';
import { serveRuns } from './run/serve';
import { RunStore } from './run/store';
import { RunExecutor } from './run/executor';
import { serveFile } from './settings/apply-file';
import { pruneRestoredData } from './settings/prune-restored-data';
import { TRIGGER_SECRETS, TRIGGERS, WORKFLOWS } from './settings/records';
import { serveTriggers } from './settings/serve-triggers';
import { serveWorkflows } from './settings/serve-workflows';
import { Settings } from './settings/settings';

export { faultsOfAutomation } from './settings/faults';

function startExecutor(context: ServiceContext, settings: Settings, runs: RunStore): RunExecutor {
  const executor = new RunExecutor(context, settings, runs);
  context.onStop(() => executor.stop());
  context.every(SECOND_MS, () => executor.keepHolding());
  context.poll(SECOND_MS, { runOnce: executor.takeDue, msUntilDue: () => runs.msUntilDue() });
  context.onStop(
    context.bus.listen<ProposalHint>(PROPOSAL_HINTS, ({ workspace, id }) => {
      if (context.models.list(WORKFLOWS, workspace).size === 0) return;
      runs.makeDueNow({ waits_for: id }).then(
        (wasWaiting) => wasWaiting && executor.wake(),
        (err: unknown) => context.log.debug({ err }, 'A hint was dropped'),
      );
    }),
  );
  return executor;
}

/** One replica dispatches, so that no event counts twice. Answers with how to have it look now. */
async function startDispatching(
  context: ServiceContext,
  dispatcher: Dispatcher,
  executor: RunExecutor,
): Promise<() => void> {
  let isLeading = false;
  const drain = coalesce(async () => {
    while (isLeading && (await dispatcher.runOnce())) executor.wake();
  });
  const tryToDrain = (): Promise<void> =>
    drain().catch((err: unknown) => context.log.warn({ err }, 'Dispatching will be resumed'));
  // The poll is for events that another replica took in, or that a failure left queued.
  context.poll(context.settings.isSelfContained ? SECOND_MS : SECOND_MS / 2, { runOnce: drain });
  await whileLeased(context, ['dispatcher'], async () => {
    isLeading = true;
    void tryToDrain();
    return () => {
      isLeading = false;
      return tryToDrain();
    };
  });
  return () => void tryToDrain();
}

/** Outside events and saved workflows. It calls no tool: each step is an agent's ordinary call. */
export const triggerService: Service = {
  name: 'trigger',
  owns: [WORKFLOWS, TRIGGERS, TRIGGER_SECRETS, lastApplied('trigger')],
  reads: [WORKSPACES, AGENTS, FORMER_AGENTS, FORMER_PEOPLE, RETENTIONS, WORKFLOWS, TRIGGERS],
  needs: NEEDS,
  migrations: MIGRATIONS,
  pruneRestoredData,
  afterRestore,
  eraseCopies,

  async start(context) {
    const settings = new Settings(context, await context.openSealer());
    const [events, runs] = await Promise.all([
      EventStore.open(context.database),
      RunStore.open(context.database),
    ]);
    const executor = startExecutor(context, settings, runs);
    sweepEachMinute(context, () => eraseOldInputs(context));
    const dispatcher = new Dispatcher(context, settings, events, runs);
    const dispatch = await startDispatching(context, dispatcher, executor);
    const intake = new Intake(context, settings, events, dispatch);
    intake.serve();
    serveKeptEvents(context, events, dispatch);
    context.every(SECOND_MS, () => intake.fireSchedules(Date.now()));

    serveWorkflows(context, settings);
    serveTriggers(context, settings);
    serveRuns(context, runs, executor.wake);
    serveFile(context, settings);
  },
};
