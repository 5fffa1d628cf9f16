import { randomUUID } from 'node:crypto';
import { listChannels } from '@toolgate/contracts/approval';
import { getBillingSettings, MONID } from '@toolgate/contracts/billing';
import {
  checkConfig,
  exportConfig,
  exportPart,
  withheld,
  type ConfigInput,
} from '@toolgate/contracts/config';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Caller } from '@toolgate/contracts/primitives';
import { AGENTS, OFFERS_ID, PEOPLE, TEAMS, WORKSPACES } from '@toolgate/contracts/workspace';
import { lastApplied, type ServiceContext } from '@toolgate/service';
import { z } from 'zod';
import type { Holder } from '../credential/keyring';
import { prefixOf } from '../credential/prefix';
import { SSO_PROVIDERS } from '../sign-in/kinds';
import { nameVariables } from './variables';

async function ownSections(
  { records }: ServiceContext,
  workspace: string,
  delimiter: string,
): Promise<JsonObject> {
  const lastFile = await records.list(lastApplied('workspace'), workspace);
  // A secret that the last file gave would be revoked if the next one left it out.
  const secretOf = (holder: Holder, noun: string): string | undefined =>
    lastFile.has(`given_secret/${prefixOf(holder)}`)
      ? withheld(delimiter, holder.id, noun)
      : undefined;
  const [sso] = (await records.list(SSO_PROVIDERS, workspace)).values();

  return {
    workspace: await records.get(WORKSPACES, workspace, workspace),
    people: [...(await records.list(PEOPLE, workspace)).values()].map((person) => ({
      ...person,
      token: secretOf({ kind: 'person', id: person.id }, 'token'),
    })),
    agents: [...(await records.list(AGENTS, workspace)).values()]
      .filter(({ connected_app }) => connected_app === undefined)
      .map((agent) => ({ ...agent, key: secretOf({ kind: 'agent', id: agent.id }, 'key') })),
    teams: [...(await records.list(TEAMS, workspace)).values()],
    sso: sso && { ...sso.view, client_secret: withheld(delimiter, 'sso', 'client', 'secret') },
    // Offers are deployment-wide, so only those that this workspace's file set are exported.
    offers: lastFile.get(`offers/${OFFERS_ID}`),
  };
}

async function connectionSections(
  { ask }: ServiceContext,
  caller: Caller,
  delimiter: string,
): Promise<JsonObject> {
  const [{ connections, secrets, monid }, policies] = await Promise.all([
    ask(exportPart.connector, caller, { delimiter }),
    ask(exportPart.policy, caller, { delimiter }),
  ]);
  const policyOf = (id: string): JsonObject => policies[id] as JsonObject;
  const { limits, allow_personal_data } = policyOf(MONID) ?? {};
  return {
    connections: (connections as { id: string }[]).map((each) => ({
      ...each,
      ...policyOf(each.id),
    })),
    secrets,
    monid: monid && {
      ...monid,
      ...(await ask(getBillingSettings, caller, {})),
      limits,
      allow_personal_data,
    },
  };
}

async function notifications(
  { ask }: ServiceContext,
  caller: Caller,
  delimiter: string,
): Promise<JsonObject[]> {
  const { items } = await ask(listChannels, caller, { limit: 1000 });
  return items.map(({ id, kind, from }) => ({
    id,
    kind,
    url: withheld(delimiter, 'channel', id, 'url'),
    from,
    secret: kind === 'webhook' ? withheld(delimiter, 'channel', id, 'secret') : undefined,
  }));
}

export function serveExport(context: ServiceContext): void {
  context.serve(exportConfig, async (_input, caller) => {
    const delimiter = randomUUID();
    const { config, variables } = nameVariables(delimiter, {
      ...(await ownSections(context, caller.workspace, delimiter)),
      ...(await connectionSections(context, caller, delimiter)),
      ...(await context.ask(exportPart.trigger, caller, { delimiter })),
      notifications: await notifications(context, caller, delimiter),
    });
    const faults = checkConfig(config as ConfigInput).map(
      ({ path, message }) => `${z.core.toDotPath(path)}: ${message}.`,
    );
    return { config, variables, faults };
  });
}
