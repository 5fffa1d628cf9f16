import {
  accountFor,
  getGitHub,
  listGitHubRepositories,
  setGitHubReach,
  SHARED_ACCOUNT,
  SIGN_INS,
  type GitHubFileSetup,
  type GitHubView,
} from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import type { OutputOf, ParsedInputOf } from '@toolgate/contracts/operation';
import type { RecordReader, Sealer, ServiceContext } from '@toolgate/service';
import type { OpenConnections, Upstream } from '../../adapter';
import { Credentials } from '../../adapter/credentials';
import { HttpClient } from '../../adapter/http-client';
import type { Address, Place } from '../../connection/address';
import { readAddress, saveConnection, tryConnection } from '../../operations/store';
import { connectionAt } from '../../operations/view';
import { Vault } from '../../vault/vault';
import { apiOptions } from './api';
import { GitHubApp } from './app';
import type { GitHubClient } from './client';
import { Reach } from './reach';

export interface GitHubUpstream extends Upstream {
  client: GitHubClient;
}

type GitHubAddress = Address & { github: GitHubFileSetup };

async function addressAt(
  records: RecordReader,
  sealer: Sealer,
  place: Place,
): Promise<GitHubAddress> {
  const address = await readAddress(records, sealer, place);
  return { ...address, github: found(address.github, `GitHub connection "${place.id}"`) };
}

/** It has a client of its own, as the App may be installed before anybody has signed in. */
async function installations(
  { github, isFromFile }: GitHubAddress,
  credentials: Credentials,
): Promise<Pick<GitHubView, 'organisations' | 'install_url'>> {
  const { organisations } = new Reach(github);
  if (!github.app) return { organisations: organisations.map((login) => ({ login })) };
  const http = new HttpClient(apiOptions(github), { publicOnly: !isFromFile }, credentials);
  const app = new GitHubApp(http, credentials, github, github.app);
  try {
    return {
      install_url: await app.installUrl(),
      organisations: await app.statesOf(organisations),
    };
  } finally {
    await http.close();
  }
}

function linkedMembers({ models }: ServiceContext, { workspace, id }: Place): number {
  return [...models.list(SIGN_INS, workspace).values()].filter(
    ({ connection, account, status }) =>
      connection === id && account !== SHARED_ACCOUNT && status === 'active',
  ).length;
}

/** A cursor is the organisation's place in the list, and GitHub's page number. */
async function pickerPage(
  client: GitHubClient,
  { organisation, cursor = '0.1' }: ParsedInputOf<typeof listGitHubRepositories>,
  account: string | undefined,
): Promise<OutputOf<typeof listGitHubRepositories>> {
  const { reach } = client;
  if (organisation !== undefined && !reach.organisations.includes(organisation.toLowerCase())) {
    throw new ToolgateError('invalid_request', {
      why: `${organisation} is not an approved organisation.`,
      next_step: 'An owner can approve it first.',
    });
  }
  const logins = organisation === undefined ? reach.organisations : [organisation.toLowerCase()];
  const [index, page] = cursor.split('.').map(Number) as [number, number];
  const login = found(logins[index], 'such page');
  const afterThisOne = index + 1 < logins.length ? `${index + 1}.1` : null;
  const isClosed = client.app && (await client.app.tokenFor(login, {})) === undefined;
  if (isClosed) return { items: [], next_cursor: afterThisOne };

  const listed = await client.repositoriesOf(login, { page, per_page: 100 }, { account });
  const items = listed.repositories.map((repository) => ({
    name: repository.full_name,
    description: repository.description,
    private: repository.private,
    picked: reach.includes(repository.full_name),
  }));
  return { items, next_cursor: listed.hasMore ? `${index}.${page + 1}` : afterThisOne };
}

export async function serveGitHub(
  context: ServiceContext,
  connections: OpenConnections,
): Promise<void> {
  const { models, records, serve } = context;
  const sealer = await context.openSealer();
  const vault = new Vault(context, sealer);

  serve(getGitHub, async ({ id }, { workspace }) => {
    const address = await addressAt(records, sealer, { workspace, id });
    return {
      ...(await installations(address, new Credentials(workspace, vault, []))),
      repositories: address.github.repositories,
      linked_members: linkedMembers(context, { workspace, id }),
    };
  });

  serve(setGitHubReach, async ({ id, ...reach }, caller) => {
    const place = { workspace: caller.workspace, id };
    await records.change(caller, async (change) => {
      const stored = await addressAt(change, sealer, place);
      const { organisations, repositories, ...rest } = stored.github;
      const address = { ...stored, github: { ...rest, ...reach } };
      await saveConnection(change, sealer, place, { settings: {}, address });
      const sides = { before: { organisations, repositories }, after: reach };
      change.note(place.workspace, { action: 'connection.reach_changed', target: id, ...sides });
    });
    await tryConnection(context, place, { again: false });
    return reach;
  });

  serve(listGitHubRepositories, async (input, caller) => {
    const place = { workspace: caller.workspace, id: input.id };
    const { client } = await connections.upstreamOf<GitHubUpstream>(place, 'github');
    return pickerPage(client, input, accountFor(connectionAt(models, place), caller.id));
  });
}
