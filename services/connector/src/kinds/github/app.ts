import { createPrivateKey, type KeyObject } from 'node:crypto';
import type { GitHubFileSetup, GitHubView } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import { SignJWT } from 'jose';
import type { CallScope, Credentials, HttpClient, HttpReply } from '../../adapter';
import { apiUrl, hasNextPage, succeeded, webUrl } from './api';

const RENEW_BEFORE_MS = 5 * MINUTE_MS;
const MAX_REQUEST_PAGES = 10;

interface Installation {
  id: number;
  suspended_at: string | null;
}

interface InstallationToken {
  token: string;
  expires_at: string;
}

function keyOf(pem: string): KeyObject {
  try {
    return createPrivateKey(pem);
  } catch {
    const why = 'The App’s private key cannot be read. Give the whole text of its .pem file.';
    throw new ToolgateError('connection_down', { why });
  }
}

/** A GitHub App. Its installations are always looked up by organisation, never taken on trust. */
export class GitHubApp {
  private readonly tokens = new Map<string, InstallationToken>();

  constructor(
    private readonly http: HttpClient,
    private readonly credentials: Credentials,
    private readonly setup: GitHubFileSetup,
    private readonly app: NonNullable<GitHubFileSetup['app']>,
  ) {}

  async installUrl(): Promise<string> {
    const { slug } = succeeded(await this.send('/app')).json<{ slug: string }>();
    return webUrl(this.setup, `/apps/${encodeURIComponent(slug)}/installations/new`);
  }

  async statesOf(organisations: string[]): Promise<GitHubView['organisations']> {
    const requested = await this.requestedBy();
    const states = organisations.map(async (login) => {
      const found = await this.installationIn(login);
      const state = found?.suspended_at ? 'suspended' : 'active';
      if (found) return { login, installation: state } as const;
      return { login, installation: 'pending_install', requested: requested.has(login) } as const;
    });
    return Promise.all(states);
  }

  /** A token for that organisation alone, or nothing if the App is not installed and active there. */
  async tokenFor(organisation: string, scope: CallScope): Promise<string | undefined> {
    const kept = this.tokens.get(organisation);
    if (kept && Date.parse(kept.expires_at) - Date.now() > RENEW_BEFORE_MS) return kept.token;
    const installation = await this.installationIn(organisation, scope);
    if (!installation || installation.suspended_at) return undefined;
    const path = `/app/installations/${installation.id}/access_tokens`;
    const issued = succeeded(await this.send(path, scope, 'POST')).json<InstallationToken>();
    this.tokens.set(organisation, issued);
    this.credentials.hide(`installation ${organisation}`, issued.token);
    return issued.token;
  }

  forgetToken(organisation: string): void {
    this.tokens.delete(organisation);
  }

  private async installationIn(
    login: string,
    scope?: CallScope,
  ): Promise<Installation | undefined> {
    const reply = await this.send(`/orgs/${login}/installation`, scope);
    return reply.status === 404 ? undefined : succeeded(reply).json<Installation>();
  }

  private async requestedBy(): Promise<Set<string | undefined>> {
    const logins = new Set<string | undefined>();
    for (let page = 1; page <= MAX_REQUEST_PAGES; page += 1) {
      const path = `/app/installation-requests?per_page=100&page=${page}`;
      const reply = succeeded(await this.send(path));
      for (const { account } of reply.json<{ account: { login?: string } }[]>()) {
        logins.add(account.login?.toLowerCase());
      }
      if (!hasNextPage(reply)) break;
    }
    return logins;
  }

  /** Uses only the call's deadline, so that fetching a token does not count as the call's change. */
  private async send(
    path: string,
    { deadline }: CallScope = {},
    method?: string,
  ): Promise<HttpReply> {
    const url = new URL(apiUrl(this.setup, path));
    const key = keyOf(await this.credentials.fill(this.app.private_key, url.hostname));
    const jwt = await new SignJWT()
      .setProtectedHeader({ alg: 'RS256' })
      .setIssuer(this.app.client_id)
      .setIssuedAt('1 minute ago')
      .setExpirationTime('5 minutes')
      .sign(key);
    this.credentials.hide('app', jwt);
    const headers = { authorization: `Bearer ${jwt}` };
    return this.http.send({ method, path: url.href, headers }, { deadline });
  }
}
