import { organisationOf, type GitHubFileSetup } from '@toolgate/contracts/connector';
import {
  rejected,
  type AdapterContext,
  type CallScope,
  type HttpClient,
  type HttpReply,
} from '../../adapter';
import { withQuery, type Query } from '../shared/vendor';
import { apiOptions, apiUrl, hasNextPage, succeeded } from './api';
import { GitHubApp } from './app';
import { Reach } from './reach';
import type { Repository } from './shapes';

export interface GitHubRequest {
  method?: 'POST' | 'PATCH';
  path: string;
  query?: Query;
  json?: unknown;
}

const MOVED_TO = /\/(repositories\/\d+|repos\/[\w-]+\/[\w.-]+)/;

/** Every request is made for one approved organisation. */
export class GitHubClient {
  readonly reach: Reach;
  /** Set if calls act as its installations. */
  readonly app?: GitHubApp;
  private readonly http: HttpClient;

  constructor(
    private readonly setup: GitHubFileSetup,
    context: AdapterContext,
  ) {
    const { oauth, app } = setup;
    this.reach = new Reach(setup);
    this.http = context.http({ ...apiOptions(setup), signIn: oauth !== undefined });
    if (app && !oauth) this.app = new GitHubApp(this.http, context.credentials, setup, app);
  }

  async inOrganisation(
    login: string,
    request: GitHubRequest,
    scope: CallScope,
  ): Promise<HttpReply> {
    return succeeded(await this.send(this.reach.organisation(login), request, scope));
  }

  /** `request.path` is below the repository's own. */
  async inRepository(name: string, request: GitHubRequest, scope: CallScope): Promise<HttpReply> {
    this.reach.assertIncludes(name);
    const path = `/repos/${name}${request.path}`;
    const reply = await this.send(organisationOf(name), { ...request, path }, scope);
    const movedTo = MOVED_TO.exec(String(reply.headers.location))?.[0];
    if (reply.status < 300 || movedTo === undefined) return succeeded(reply);
    throw rejected(await this.explainMove(name, movedTo, scope));
  }

  /** Of the organisation's repositories, whether picked or not. */
  async repositoriesOf(
    login: string,
    paging: Query,
    scope: CallScope,
  ): Promise<{ repositories: Repository[]; hasMore: boolean }> {
    const request = { path: `/orgs/${login}/repos`, query: { sort: 'full_name', ...paging } };
    const reply = await this.inOrganisation(login, request, scope);
    const repositories = reply
      .json<Repository[]>()
      .filter(({ full_name }) => this.reach.approves(full_name));
    return { repositories, hasMore: hasNextPage(reply) };
  }

  /** Tells a renamed repository's new name only if that is approved. The agent must call again. */
  private async explainMove(name: string, path: string, scope: CallScope): Promise<string> {
    const reply = await this.send(organisationOf(name), { path }, scope);
    const newName = reply.status === 200 ? reply.json<Repository>().full_name : '';
    return this.reach.includes(newName)
      ? `This has moved to ${newName}. Look for it there.`
      : `This has moved from ${name} to a repository that the connection may not use.`;
  }

  private async send(login: string, request: GitHubRequest, scope: CallScope): Promise<HttpReply> {
    const { method, json, query } = request;
    const path = apiUrl(this.setup, withQuery(request.path, query));
    const headers = await this.installationHeaders(login, scope);
    const reply = await this.http.send({ method, path, headers, json }, scope);
    if (reply.status === 401) this.app?.forgetToken(login);
    return reply;
  }

  private async installationHeaders(
    login: string,
    scope: CallScope,
  ): Promise<Record<string, string>> {
    if (!this.app) return {};
    const token = await this.app.tokenFor(login, scope);
    if (token === undefined) {
      throw rejected(`The GitHub App is not active in ${login}. An owner there must install it.`);
    }
    return { authorization: `Bearer ${token}` };
  }
}
