import {
  AUTONOMY,
  CONNECTION_POLICIES,
  PERSONAL_MODES,
  pingPolicy,
  TOOL_SETTINGS,
} from '@toolgate/contracts/policy';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { FORMER_KEYS, LAST_STOPS } from '@toolgate/contracts/workspace';
import { lastApplied, type Service } from '@toolgate/service';
import { ApprovedDecisions } from './approved-decisions';
import { serveApps } from './apps/serve';
import { serveAutonomy } from './autonomy/serve';
import { AutonomyWatch } from './autonomy/watch';
import { Judge } from './judge';
import { Limiter } from './limits/limiter';
import { openWindows } from './limits/windows';
import { MIGRATIONS } from './migrations';
import { NEEDS } from './needs';
import { serveAgentTools } from './operations/agent-tools';
import { serveFile } from './operations/apply-file';
import { serveChecks } from './operations/checks';
import { serveConnectionPolicy } from './operations/connection-policy';
import { serveExport } from './operations/export';
import { serveForesight } from './operations/foresee';
import { serveLookUps } from './operations/look-ups';
import { servePersonalModes } from './operations/personal-modes';
import { serveRecheck } from './operations/recheck';
import { serveToolSettings } from './operations/tool-settings';
import { serveReplay } from './replay/serve';
import { Rulebook, RULEBOOK_KINDS } from './rulebook/rulebook';
import { serveAgentAccess } from './agent-access/serve';

export { faultsOfConfiguredRules } from './operations/references';
export { judgeOffline, type OfflineJudge } from './replay/offline';

/** Decides every call, from memory. */
export const policyService: Service = {
  name: 'policy',
  owns: [CONNECTION_POLICIES, TOOL_SETTINGS, PERSONAL_MODES, AUTONOMY, lastApplied('policy')],
  reads: [...RULEBOOK_KINDS, FORMER_KEYS, LAST_STOPS],
  needs: NEEDS,
  migrations: MIGRATIONS,

  async start(context) {
    const rulebook = new Rulebook(context.models);
    const limiter = new Limiter(await openWindows(context.database));
    context.onStop(() => limiter.releaseIdle(Infinity));
    context.every(SECOND_MS, () => limiter.releaseIdle(Date.now()));

    const approved = await ApprovedDecisions.open(context.database);
    const watch = await AutonomyWatch.open(context);
    const judge = new Judge(context, rulebook, limiter, approved, watch);
    context.onStop(await context.bus.calls.decide(judge));

    serveChecks(context, rulebook, limiter, watch);
    serveRecheck(context, rulebook);
    serveLookUps(context, rulebook, limiter);
    serveAgentTools(context, rulebook);
    serveAgentAccess(context, rulebook);
    serveForesight(context, rulebook);
    serveToolSettings(context, rulebook);
    serveConnectionPolicy(context, rulebook);
    servePersonalModes(context, rulebook);
    serveApps(context, rulebook);
    serveFile(context);
    serveExport(context);
    await serveReplay(context, rulebook);
    serveAutonomy(context, rulebook);
    context.serve(pingPolicy, () => ({}));
  },
};
