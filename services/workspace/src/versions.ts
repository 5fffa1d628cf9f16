import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  getAgent,
  getAnyWorkspace,
  getKey,
  getMe,
  getOffers,
  getPerson,
  getSso,
  getTeam,
  getWorkspace,
  OFFERS,
  OFFERS_ID,
  PEOPLE,
  TEAMS,
  WORKSPACES,
} from '@toolgate/contracts/workspace';
import { recordOfId, type ServiceContext } from '@toolgate/service';
import { credentialsOf } from './credential/keyring';
import { SSO_PROVIDERS } from './sign-in/kinds';

export function defineVersions({ versions }: ServiceContext): void {
  versions.define(getAgent, recordOfId(AGENTS));
  versions.define(getTeam, recordOfId(TEAMS));
  versions.define(getPerson, recordOfId(PEOPLE));
  versions.define(getMe, (_, { caller, records }) =>
    records.get(PEOPLE, caller.workspace, caller.id),
  );
  versions.define(getKey, async ({ id, key_id }, { caller, records }) => {
    const keys = await credentialsOf(records, caller.workspace, { kind: 'agent', id });
    const key = keys.find((each) => each.id === key_id);
    return key && [key.id, key.expires_at ?? null];
  });
  versions.define(getWorkspace, (_, { caller, records }) =>
    records.get(WORKSPACES, caller.workspace, caller.workspace),
  );
  versions.define(getAnyWorkspace, ({ id }, { records }) => records.get(WORKSPACES, id, id));
  versions.define(getOffers, (_, { records }) => records.get(OFFERS, DEPLOYMENT, OFFERS_ID));
  versions.define(getSso, async (_, { caller, records }) => {
    const [provider] = (await records.list(SSO_PROVIDERS, caller.workspace)).values();
    return provider;
  });
}
