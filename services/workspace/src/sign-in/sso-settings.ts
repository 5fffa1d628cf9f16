import type { Config } from '@toolgate/contracts/config';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { OutputOf } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import {
  acceptSso,
  findSso,
  getMe,
  getSso,
  removeSso,
  setSso,
  WORKSPACES,
  type SsoProvider,
} from '@toolgate/contracts/workspace';
import { assertPublicUrl } from '@toolgate/http';
import {
  takeDifferences,
  type Change,
  type RecordReader,
  type Sealer,
  type ServiceContext,
} from '@toolgate/service';
import { changeWorkspace, type Place } from '../records';
import { updateAccount } from './account';
import { SSO_PROVIDERS, type StoredProvider } from './kinds';
import { whoSwitchedProvider } from './who-switched-server';

const ID = 'provider';

export interface OpenProvider extends SsoProvider, Pick<StoredProvider, 'named_by'> {
  isGuarded: boolean;
}

const placeOf = (workspace: string): string => `sso ${workspace}`;

/** Who switched to this provider, and when. A new name or secret is no switch. */
function namedBy(
  before: StoredProvider | undefined,
  { issuer, client_id }: SsoProvider,
  caller: Caller,
): StoredProvider['named_by'] {
  const isSame = before?.view.issuer === issuer && before.view.client_id === client_id;
  return isSame ? before.named_by : { person: caller.id, at: new Date().toISOString() };
}

export async function unacceptedProviderOf(
  reader: RecordReader,
  person: Place,
): Promise<OutputOf<typeof getMe>['new_sso']> {
  const stored = await reader.get(SSO_PROVIDERS, person.workspace, ID);
  const by = stored && (await whoSwitchedProvider(reader, person, stored));
  return stored && by ? { issuer: stored.view.issuer, by } : undefined;
}

async function accept(change: Change, { workspace, id }: Place, issuer: string): Promise<void> {
  const stored = await change.get(SSO_PROVIDERS, workspace, ID);
  if (stored?.view.issuer !== issuer) {
    throw new ToolgateError('conflict', {
      why: `The workspace’s provider is not ${issuer}.`,
      next_step: 'See "new_sso" in: toolgate people me',
      fields: ['issuer'],
    });
  }
  await updateAccount(change, { workspace, id }, { accepted_sso: stored.named_by?.at });
  change.note(workspace, { action: 'sso.accepted', target: id, after: { issuer } });
}

/** Without `after`, it removes the provider. */
export async function writeProvider(
  change: Change,
  workspace: string,
  after?: StoredProvider,
): Promise<void> {
  const before = await change.get(SSO_PROVIDERS, workspace, ID);
  if (!(await change.set(SSO_PROVIDERS, { workspace, id: ID }, after))) return;
  const action = after ? 'sso.set' : 'sso.removed';
  change.note(workspace, { action, target: workspace, before: before?.view, after: after?.view });
}

/** Each workspace's OpenID Connect provider, with its client secret sealed. */
export class SsoSettings {
  constructor(
    private readonly context: ServiceContext,
    private readonly sealer: Sealer,
  ) {}

  serve(): void {
    const { context } = this;
    context.serve(getSso, (_, { workspace }) => this.describe(workspace));
    context.serve(findSso, ({ workspace }) => this.find(workspace));

    context.serve(setSso, async (provider, caller) => {
      assertPublicUrl(provider.issuer);
      await changeWorkspace(context, caller, async (change, workspace) => {
        const named_by = namedBy(await change.get(SSO_PROVIDERS, workspace, ID), provider, caller);
        await writeProvider(change, workspace, {
          ...this.seal(workspace, provider, 'api'),
          named_by,
        });
      });
      return this.describe(caller.workspace);
    });

    context.serve(acceptSso, async ({ issuer }, caller) => {
      await changeWorkspace(context, caller, (change) => accept(change, caller, issuer));
      return {};
    });

    context.serve(removeSso, async (_, caller) => {
      await changeWorkspace(context, caller, (change, workspace) =>
        writeProvider(change, workspace),
      );
      return {};
    });
  }

  /** Each workspace has its own, so that one's provider cannot answer in the place of another's. */
  redirectUri(workspace: string): string {
    return `${this.startUrl(workspace)}/callback`;
  }

  async open(workspace: string): Promise<OpenProvider | undefined> {
    const stored = await this.context.records.get(SSO_PROVIDERS, workspace, ID);
    if (stored === undefined) return undefined;
    const client_secret = this.sealer.open<string>(stored.sealed_secret, placeOf(workspace));
    const { view, source, named_by } = stored;
    return { ...view, client_secret, named_by, isGuarded: source === 'api' };
  }

  async applyFile(change: Change, { workspace: { id }, sso }: Config): Promise<void> {
    const section = { owner: SSO_PROVIDERS.owner, name: SSO_PROVIDERS.name, workspace: id };
    const entries = new Map(sso ? [[ID, { digest: this.sealer.digest(sso) }]] : []);
    if ((await takeDifferences(change, section, entries)).length === 0) return;
    await writeProvider(change, id, sso && this.seal(id, sso, 'file'));
  }

  private startUrl(workspace: string): string {
    return `${this.context.settings.publicUrl}/sso/${workspace}`;
  }

  private async describe(workspace: string): Promise<OutputOf<typeof getSso>> {
    const stored = await this.context.records.get(SSO_PROVIDERS, workspace, ID);
    return { provider: stored?.view ?? null, redirect_uri: this.redirectUri(workspace) };
  }

  /** Names no workspace that the visitor did not, unless it is the deployment's only one. */
  private async find(named: string | undefined): Promise<OutputOf<typeof findSso>> {
    const { records } = this.context;
    const providers = await records.listEverywhere(SSO_PROVIDERS);
    const isOfMany = providers.length > 0 && (await records.listEverywhere(WORKSPACES)).length > 1;
    const match = providers.find(({ workspace }) => (named ? workspace === named : !isOfMany));
    if (match === undefined) return { sso: null, needs_workspace: isOfMany };
    const sso = { name: match.value.view.name, url: this.startUrl(match.workspace) };
    return { sso, needs_workspace: false };
  }

  private seal(
    workspace: string,
    { client_secret, ...view }: SsoProvider,
    source: StoredProvider['source'],
  ): StoredProvider {
    return { view, sealed_secret: this.sealer.seal(client_secret, placeOf(workspace)), source };
  }
}
