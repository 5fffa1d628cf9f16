import type { CallItem } from '@toolgate/bus';
import {
  AGENTS,
  approve,
  argumentsDaysOf,
  CONNECTIONS,
  decline,
  eraseCopiesIn,
  FORMER_AGENTS,
  FORMER_PEOPLE,
  getApproval,
  listApprovals,
  markCollected,
  MINUTE_MS,
  PEOPLE,
  restateAmount,
  RETENTIONS,
  SECOND_MS,
  SIGN_INS,
  statusOfRefusal,
  withdrawCall,
  WORKSPACES,
} from '@toolgate/contracts';
import { lastApplied, type Service, type ServiceContext } from '@toolgate/service';
import { CHANNELS } from './notification/channels';
import { startNotifying } from './notification/start';
import { afterRestore } from './proposal/after-restore';
import { Answers } from './proposal/answers';
import { hintChange, serveChanges } from './proposal/changes';
import { Intake, type Arrival } from './proposal/intake';
import { watchProposals } from './proposal/metrics';
import { Queue } from './proposal/queue';
import { Relay } from './proposal/relay';
import { ProposalStore } from './proposal/store';
import { Sweeper } from './proposal/sweeper';
import { serveWaitingCalls } from './proposal/waiting-calls';

async function start(context: ServiceContext): Promise<void> {
  const store = await ProposalStore.open(context.database);
  const intake = await Intake.open(context, store);
  const queue = new Queue(store, context.models, context.settings.publicUrl);
  const relay = new Relay(context, store);
  const answers = new Answers(context, store, queue, relay);
  const sweeper = new Sweeper(store, relay);
  const announcer = await startNotifying(context, store);

  async function propose(arrival: Arrival): Promise<void> {
    const admission = await intake.take(arrival);
    if (admission.as !== 'proposed') return;
    hintChange(context, arrival.call.workspace, admission.approval_id);
    await announcer.announceProposal(arrival.call.workspace, admission.approval_id);
  }

  async function handle({ event, body }: CallItem): Promise<void> {
    if (event.type === 'noted') await announcer.announceNote(event);
    if (event.type === 'finished' && event.approval_id !== undefined) {
      await store.noteEnd(event.call.workspace, event.approval_id, event.status, event.at);
      hintChange(context, event.call.workspace, event.approval_id);
    }
    if (event.type !== 'decided') return;
    const { call, decision, at } = event;
    if (call.grant === undefined) {
      if (decision.verdict === 'wait') await propose({ call, decision, body });
    } else if (decision.verdict === 'refuse') {
      const status = statusOfRefusal(decision.error);
      await store.noteEnd(call.workspace, call.grant.approval_id, status, at);
      hintChange(context, call.workspace, call.grant.approval_id);
    } else {
      await store.stopRelaying(call.workspace, call.grant.approval_id);
    }
  }

  watchProposals(context, store);
  serveChanges(context, store, queue);
  context.serve(listApprovals, (input, caller) => queue.list(input, caller, Date.now()));
  serveWaitingCalls(context, store);
  context.serve(getApproval, ({ id }, caller) => queue.get(id, caller, Date.now()));
  context.serve(approve, (input, caller) => answers.approve(input, caller));
  context.serve(restateAmount, (input, caller) => answers.restate(input, caller));
  context.serve(decline, (input, caller) => answers.decline(input, caller));
  context.serve(withdrawCall, async ({ id }, caller) =>
    answers.withdraw(await intake.proposalOf(id, caller), caller),
  );
  context.serve(eraseCopiesIn('approval'), async ({ approval_id }, { workspace }) => {
    if (approval_id !== undefined) await store.eraseArguments(workspace, approval_id);
    return {};
  });
  context.serve(markCollected, async ({ id }, caller) => {
    await store.markCollected(id, caller);
    return {};
  });

  context.every(SECOND_MS, () => sweeper.runOnce(Date.now()));
  context.every(SECOND_MS, () => relay.runOnce(Date.now()));
  context.every(MINUTE_MS, () =>
    store.eraseOldArguments(Date.now(), (workspace) =>
      argumentsDaysOf(context.models.get(RETENTIONS, workspace, workspace)),
    ),
  );
  context.onStop(await context.bus.calls.consume('approval', handle));
}

export const approvalService: Service = {
  name: 'approval',
  owns: [CHANNELS, lastApplied('approval')],
  reads: [
    RETENTIONS,
    SIGN_INS,
    CONNECTIONS,
    WORKSPACES,
    PEOPLE,
    AGENTS,
    FORMER_PEOPLE,
    FORMER_AGENTS,
  ],
  afterRestore,
  start,
};
