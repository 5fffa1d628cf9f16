import { PAID_ENDPOINTS } from '@toolgate/contracts/billing';
import { CONNECTIONS, SECRETS, SIGN_INS, TOOLS } from '@toolgate/contracts/connector';
import { SECOND_MS } from '@toolgate/contracts/primitives';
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
import { CONFIG_FILES, type Adapter } from './adapter';
import { restorePrunerFor } from './prune-restored-data';
import { serveFile } from './config-file/apply';
import { Claims, sweepClaims } from './dispatch/claims';
import { ADAPTERS } from './kinds';
import { MIGRATIONS } from './migrations';
import { NEEDS } from './needs';
import { SEALED_SETUPS, SetupStore } from './setups/setup-store';
import { SIGN_IN_RECORDS, startSignIns } from './sign-in/start';
import { startWorker } from './start-worker';
import { watchConnections } from './stored-connections/metrics';
import { serveConnections } from './stored-connections/operations';
import { servePersonalConnections } from './stored-connections/personal';
import { serveReviews } from './stored-connections/reviews';
import { defineVersions } from './stored-connections/versions';
import { serveVault } from './vault/operations';
import { SEALED_SECRETS, Vault } from './vault/vault';

const STORAGES = Object.values(ADAPTERS).flatMap(({ storage }) => storage ?? []);

/** Keeps the connections, and is the only service that calls a tool. */
export const connectorService: Service = {
  name: 'connector',
  migrations: MIGRATIONS,
  owns: [
    CONNECTIONS,
    FORMER_CONNECTIONS,
    TOOLS,
    SECRETS,
    SEALED_SETUPS,
    SEALED_SECRETS,
    ...SIGN_IN_RECORDS,
    ...STORAGES.flatMap(({ owns = [] }) => owns),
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
  needs: NEEDS,
  pruneRestoredData: restorePrunerFor(ADAPTERS),

  async afterRestore(context, restore) {
    for (const storage of STORAGES) await storage.afterRestore?.(context, restore);
  },

  async start(context) {
    defineVersions(context);
    const sealer = await context.openSealer();
    const vault = new Vault(context, sealer);
    const setups = new SetupStore(sealer, ADAPTERS);
    const signIns = await startSignIns(context, setups, vault);
    const claims = await Claims.open(context.database);
    context.onStop(() => claims.closeEnded());
    claims.onEnded = context.onDemand(SECOND_MS / 10, () => claims.closeEnded());
    context.poll(SECOND_MS, {
      runOnce: () => sweepClaims(claims, context.bus, Date.now()),
      msUntilDue: () => claims.msUntilDue(),
    });

    const shared = new Map<Adapter<unknown>, unknown>();
    for (const adapter of Object.values(ADAPTERS))
      shared.set(adapter, await adapter.prepare?.(context));
    const parts = { setups, vault, signIns, shared, claims };
    context.onStop(await startWorker(context, 'shared', parts));
    // These servers keep state in their sessions, so only one replica talks to them.
    await whileLeased(context, ['stdio'], () => startWorker(context, 'stdio', parts));

    watchConnections(context);
    serveConnections(context, setups);
    servePersonalConnections(context, setups);
    serveReviews(context);
    serveVault(context, sealer);
    serveFile(context, setups);
  },
};
