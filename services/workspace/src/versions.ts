import { VERSIONED } from '@toolgate/contracts/api';
import { DEPLOYMENT } from '@toolgate/contracts/common';
import {
  AGENTS,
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
  versions.define(VERSIONED.agent, recordOfId(AGENTS));
  versions.define(VERSIONED.team, recordOfId(TEAMS));
  versions.define(VERSIONED.person, recordOfId(PEOPLE));
  versions.define(VERSIONED.me, (_, { caller, records }) =>
    records.get(PEOPLE, caller.workspace, caller.id),
  );
  versions.define(VERSIONED.key, async ({ id, key_id }, { caller, records }) => {
    const keys = await credentialsOf(records, caller.workspace, { kind: 'agent', id });
    const key = keys.find((each) => each.id === key_id);
    return key && [key.id, key.expires_at ?? null];
  });
  versions.define(VERSIONED.ownWorkspace, (_, { caller, records }) =>
    records.get(WORKSPACES, caller.workspace, caller.workspace),
  );
  versions.define(VERSIONED.workspace, ({ id }, { records }) => records.get(WORKSPACES, id, id));
  versions.define(VERSIONED.offers, (_, { records }) => records.get(OFFERS, DEPLOYMENT, OFFERS_ID));
  versions.define(VERSIONED.sso, async (_, { caller, records }) => {
    const [provider] = (await records.list(SSO_PROVIDERS, caller.workspace)).values();
    return provider;
  });
}
