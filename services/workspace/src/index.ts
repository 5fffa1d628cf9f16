import { AGENTS, ERASURES, OFFERS, PEOPLE } from '@toolgate/contracts/workspace';
import type { Service } from '@toolgate/service';
import { serveConfig } from './config/apply';
import { MIGRATIONS } from './migrations';
import { NEEDS } from './needs';
import { serveAgents } from './operations/agents';
import { serveConsents } from './operations/consents';
import { serveKeys } from './operations/keys';
import { serveOffers } from './operations/offers';
import { servePeople } from './operations/people';
import { serveTeams } from './operations/teams';
import { serveOwnWorkspace, serveWorkspaces } from './operations/workspaces';
import { WORKSPACE_KINDS } from './records';
import { pruneRestoredData } from './restore/prune-restored-data';
import { startSignIn } from './sign-in/start';
import { defineVersions } from './versions';

export const workspaceService: Service = {
  name: 'workspace',
  owns: [...WORKSPACE_KINDS, OFFERS, ERASURES],
  reads: [PEOPLE, AGENTS],
  needs: NEEDS,
  migrations: MIGRATIONS,
  pruneRestoredData,

  async start(context) {
    defineVersions(context);
    serveOwnWorkspace(context);
    serveWorkspaces(context);
    serveOffers(context);
    servePeople(context);
    serveAgents(context);
    serveKeys(context);
    serveConsents(context);
    serveTeams(context);
    serveConfig(context, await startSignIn(context));
  },
};
