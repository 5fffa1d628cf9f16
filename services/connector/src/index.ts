import { PAID_ENDPOINTS } from '@toolgate/contracts/billing';
import { SECOND_MS } from '@toolgate/contracts/common';
import { CONNECTIONS, SECRETS, SIGN_INS, TOOLS } from '@toolgate/contracts/connector';
import {
  AGENTS,
  CONSENTS,
  FORMER_AGENTS,
  FORMER_CONNECTIONS,
  FORMER_PEOPLE,
  PEOPLE,
  RESETS,
  TEAMS,
} from '@toolgate/contracts/workspace';
import { lastApplied, whileLeased, type Service } from '@toolgate/service';
import { CONFIG_FILES } from './command/host';
import { SEALED_ADDRESSES } from './connection/address';
import { watchConnections } from './connection/metrics';
import { Claims } from './dispatch/claims';
import { sweepClaims } from './dispatch/sweeper';
import { MIGRATIONS } from './migrations';
import { afterRestore, serveClaimedRuns } from './monid/after-restore';
import { serveFile } from './operations/apply-file';
import { serveConnections } from './operations/connections';
import { servePersonalConnections } from './operations/personal';
import { serveReviews } from './operations/reviews';
import { defineVersions } from './operations/versions';
import { carryOver } from './restore/carry-over';
import { startWorker } from './start-worker';
import { startSessions } from './session/start';
import { SHELVES } from './upstream/knowledge-base/store';
import { SIGN_IN_KINDS, startSignIns } from './sign-in/start';
import { serveVault } from './vault/operations';
import { SEALED_SECRETS, Vault } from './vault/vault';

/** Keeps the connections, and is the only service that calls a tool. */
export const connectorService: Service = {
  name: 'connector',
  migrations: MIGRATIONS,
  owns: [
    PAID_ENDPOINTS,
    CONNECTIONS,
    FORMER_CONNECTIONS,
    TOOLS,
    SECRETS,
    SEALED_ADDRESSES,
    SEALED_SECRETS,
    ...SIGN_IN_KINDS,
    SHELVES,
    CONFIG_FILES,
    lastApplied('connector'),
  ],
  reads: [
    PAID_ENDPOINTS,
    AGENTS,
    TEAMS,
    SIGN_INS,
    PEOPLE,
    RESETS,
    CONNECTIONS,
    TOOLS,
    SECRETS,
    CONFIG_FILES,
    CONSENTS,
    FORMER_AGENTS,
    FORMER_CONNECTIONS,
    FORMER_PEOPLE,
  ],
  carryOver,
  afterRestore,

  async start(context) {
    defineVersions(context);
    const sealer = await context.openSealer();
    const vault = new Vault(context, sealer);
    const keys = { sealer, vault, signIns: await startSignIns(context, sealer, vault) };
    const claims = await Claims.open(context.database);
    context.onStop(() => claims.closeEnded());
    context.every(SECOND_MS / 10, () => claims.closeEnded());
    context.every(SECOND_MS, () => sweepClaims(claims, context.bus, Date.now()));

    const parts = { keys, claims, sessions: await startSessions(context) };
    context.onStop(await startWorker(context, 'shared', parts));
    // These servers keep state in their sessions, so only one replica talks to them.
    await whileLeased(context, ['stdio'], () => startWorker(context, 'stdio', parts));

    watchConnections(context);
    serveConnections(context, sealer);
    servePersonalConnections(context, sealer);
    serveReviews(context);
    await serveClaimedRuns(context);
    serveVault(context, sealer);
    serveFile(context, sealer);
  },
};
