import type { CallItem } from '@toolgate/bus';
import { RETENTIONS } from '@toolgate/contracts/audit';
import { BILLING_SETTINGS, ENDPOINT_PAUSES, PAID_ENDPOINTS } from '@toolgate/contracts/billing';
import { CONNECTIONS, TOOLS } from '@toolgate/contracts/connector';
import { AGENTS, TEAMS, WORKSPACES } from '@toolgate/contracts/workspace';
import { lastApplied, sweepEachMinute, type Service } from '@toolgate/service';
import { eraseCopies, eraseOldNotes } from './calls/erasure';
import { KeptResults } from './calls/kept-results';
import { Settlement } from './calls/settlement';
import { SpendAuthorizer } from './calls/authorizer';
import { Directory } from './directory/directory';
import { afterRestore } from './ledger/after-restore';
import { Ledger } from './ledger/ledger';
import { MIGRATIONS } from './migrations';
import { NEEDS } from './needs';
import { serveCredits } from './operations/credits';
import { serveDirectory } from './operations/directory';
import { serveEndpoints } from './operations/endpoints';
import { serveRuns } from './operations/runs';
import { serveSpend } from './operations/spend';
import { Pricer } from './price/pricer';

/** Prices paid calls and keeps the credits. Free calls never pass through it. */
export const billingService: Service = {
  name: 'billing',
  owns: [BILLING_SETTINGS, ENDPOINT_PAUSES, lastApplied('billing')],
  reads: [
    BILLING_SETTINGS,
    ENDPOINT_PAUSES,
    PAID_ENDPOINTS,
    CONNECTIONS,
    TOOLS,
    AGENTS,
    TEAMS,
    WORKSPACES,
    RETENTIONS,
  ],
  needs: NEEDS,
  migrations: MIGRATIONS,
  afterRestore,
  eraseCopies,

  async start(context) {
    const pricer = new Pricer(context);
    const [ledger, results, directory] = await Promise.all([
      Ledger.open(context),
      KeptResults.open(context.database),
      Directory.open(context),
    ]);
    const authorizer = await SpendAuthorizer.open(context, ledger, pricer);
    const settlement = new Settlement(context, ledger, results);

    async function handle({ event, body }: CallItem): Promise<void> {
      if (event.type === 'reported') await settlement.take(event, body);
      if (event.type === 'decided' && event.decision.verdict !== 'refuse') {
        await authorizer.authorize(event.call, event.decision, body);
      }
    }

    sweepEachMinute(context, () => eraseOldNotes(context));
    serveSpend(context, ledger);
    serveCredits(context, ledger);
    serveEndpoints(context, pricer);
    serveDirectory(context, directory);
    serveRuns(context, { ledger, pricer, results });
    context.onStop(await context.bus.calls.consume('billing', handle));
  },
};
