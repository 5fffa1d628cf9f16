import {
  accountFor,
  CONNECTIONS,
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
import type { ServiceContext } from '@toolgate/service';
import {
  HttpClient,
  type Credentials,
  type OpenConnections,
  type Place,
  type StoredConnections,
  type Upstream,
} from '../../adapter';
import { changeReach } from '../shared/reach';
import { apiOptions } from './api';
import { GitHubApp } from './app';
import type { GitHubClient } from './client';
import { Reach } from './reach';

export interface GitHubUpstream extends Upstream {
  client: GitHubClient;
}

/** It has a client of its own, as the App may be installed before anybody has signed in. */
async function installations(
  github: GitHubFileSetup,
  isFromFile: boolean,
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

export function serveGitHub(
  context: ServiceContext,
  stored: StoredConnections,
  open: OpenConnections,
): void {
  const { models, records, serve } = context;

  serve(getGitHub, async ({ id }, { workspace }) => {
    const setup = await stored.readSetup(records, { workspace, id });
    const github = found(setup.github, `GitHub connection "${id}"`);
    return {
      ...(await installations(github, setup.isFromFile, stored.credentialsOf(workspace))),
      repositories: github.repositories,
      linked_members: linkedMembers(context, { workspace, id }),
    };
  });

  serve(setGitHubReach, async ({ id, ...reach }, caller) => {
    await changeReach(context, stored, { caller, id }, (setup) => {
      const github = found(setup.github, `GitHub connection "${id}"`);
      const { organisations, repositories, ...rest } = github;
      const sides = { before: { organisations, repositories }, after: reach };
      return { setup: { ...setup, github: { ...rest, ...reach } }, ...sides };
    });
    return reach;
  });

  serve(listGitHubRepositories, async (input, caller) => {
    const place = { workspace: caller.workspace, id: input.id };
    const { client } = await open.upstreamOf<GitHubUpstream>(place, 'github');
    const connection = found(
      models.get(CONNECTIONS, place.workspace, place.id),
      `connection "${place.id}"`,
    );
    return pickerPage(client, input, accountFor(connection, caller.id));
  });
}
