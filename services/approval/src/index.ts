import { argumentsDaysOf, RETENTIONS } from '@toolgate/contracts/audit';
import { CONNECTIONS, SIGN_INS } from '@toolgate/contracts/connector';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  FORMER_AGENTS,
  FORMER_CONNECTIONS,
  FORMER_KEYS,
  FORMER_PEOPLE,
  PEOPLE,
  WORKSPACES,
} from '@toolgate/contracts/workspace';
import { lastApplied, sweepEachMinute, type Service } from '@toolgate/service';
import { MIGRATIONS } from './migrations';
import { NEEDS } from './needs';
import { CHANNELS } from './notification/channels';
import { startNotifying } from './notification/start';
import { afterRestore } from './proposal/after-restore';
import { callEventHandler } from './proposal/call-events';
import { eraseCopies } from './proposal/erasure';
import { Intake } from './proposal/intake';
import { Relay } from './proposal/relay';
import { serveProposals } from './proposal/serve';
import { ProposalStore } from './proposal/store';
import { Withdrawals } from './proposal/withdrawals';

const PENDING = { name: 'toolgate_approvals_pending', help: 'Proposals that wait for a person.' };

/** Keeps the calls that wait for a person, and tells people of them. */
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
    FORMER_CONNECTIONS,
    FORMER_KEYS,
  ],
  needs: NEEDS,
  migrations: MIGRATIONS,
  afterRestore,
  eraseCopies,

  async start(context) {
    const store = await ProposalStore.open(context.database);
    const intake = await Intake.open(context, store);
    const relay = new Relay(context, store);
    const withdrawals = await Withdrawals.open(context, store, relay);
    const announcer = await startNotifying(context, store);

    context.metrics.gauge(PENDING, async () => [[await store.countAllPending(Date.now())]]);
    serveProposals(context, { store, intake, relay, withdrawals });

    context.poll(SECOND_MS, {
      runOnce: () => relay.lapseOverdue(Date.now()),
      msUntilDue: async () => (await store.firstExpiry()) - Date.now(),
    });
    context.poll(SECOND_MS, relay);
    sweepEachMinute(context, () =>
      store.eraseOldArguments(Date.now(), (workspace) =>
        argumentsDaysOf(context.models.get(RETENTIONS, workspace, workspace)),
      ),
    );
    const handle = callEventHandler(context, { store, intake, announcer, withdrawals });
    context.onStop(await context.bus.calls.consume('approval', handle));
  },
};
