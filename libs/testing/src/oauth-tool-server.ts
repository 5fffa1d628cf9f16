import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import type { default as Provider, ClientMetadata, Configuration } from 'oidc-provider';
import { GENERATIONS } from './http-generations';
import { listenOnLoopback } from './loopback';
import { createStatefulServer } from './stateful-tools';

const SCOPE = 'notes';
const METADATA_PATH = '/.well-known/oauth-protected-resource/mcp';

type IssuedToken = { accountId: string; jti: string; grantId?: string };

export interface OAuthToolServer {
  url: string;
  /** The life of access tokens that are issued from now on. */
  tokenSeconds: number;
  /** While it is set, the token endpoint waits for it before it answers. */
  beforeToken?: () => Promise<unknown>;
  /** Every code and token that was issued, and every client's secret. */
  secrets: string[];
  /** Each success and failure of the token endpoint, as `<grant type> <account>` or `error <code>`. */
  exchanges: string[];
  calls: { tool: string; account: string }[];
  /** Whether any token of this account still works. */
  isLinked(account: string): Promise<boolean>;
  /** What an account does in the vendor's own settings. */
  withdrawConsent(account: string): Promise<void>;
  /** Adds an app, as one does in a vendor's developer console. */
  addApp(app: { client_id: string; client_secret: string; redirect_uri: string }): void;
  stop(): Promise<void>;
}

function configurationOf(self: OAuthToolServer): Configuration {
  return {
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({
          scope: SCOPE,
          audience,
          accessTokenFormat: 'opaque',
        }),
      },
    },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    clockTolerance: 0,
    cookies: { keys: ['only for tests'] },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: {
      AccessToken: () => self.tokenSeconds,
      ...{ RefreshToken: 3600, IdToken: 3600, Grant: 3600, Session: 3600, Interaction: 600 },
    },
  };
}

/** The account in the browser's cookie consents to all that is asked. With none, it declines. */
async function consent(
  provider: Provider,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const accountId = /(?:^|; )account=([^;]+)/.exec(request.headers.cookie ?? '')?.[1];
  if (accountId === undefined) {
    const refusal = { error: 'access_denied', error_description: 'The <user> said no' };
    return provider.interactionFinished(request, response, refusal);
  }
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: String(params.client_id) });
  grant.addOIDCScope('openid offline_access');
  grant.addResourceScope(String(params.resource), SCOPE);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

function toolsFor(account: string, token: string, calls: OAuthToolServer['calls']): McpServer {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });
  for (const [tool, readOnlyHint] of Object.entries({ get_account: true, save_note: false })) {
    server.registerTool(tool, { annotations: { readOnlyHint, destructiveHint: false } }, () => {
      calls.push({ tool, account });
      return { content: [{ type: 'text', text: `${account} with ${token}` }] };
    });
  }
  return server;
}

/** An MCP server behind `oidc-provider`, which rotates refresh tokens and ends a grant if one is reused. */
export async function startOAuthToolServer({ isStateful = false } = {}): Promise<OAuthToolServer> {
  const { default: OidcProvider } = await import('oidc-provider');
  const servers = [createServer(), createServer()] as const;
  const [issuer, origin] = await Promise.all(servers.map((server) => listenOnLoopback(server)));
  const issued: IssuedToken[] = [];
  const tokensOf = (account: string): IssuedToken[] =>
    issued.filter(({ accountId }) => accountId === account);

  const self: OAuthToolServer = {
    url: `${origin}/mcp`,
    tokenSeconds: 3600,
    secrets: [],
    exchanges: [],
    calls: [],
    async isLinked(account) {
      const find = async (id: string): Promise<boolean | undefined> =>
        ((await provider.AccessToken.find(id)) ?? (await provider.RefreshToken.find(id)))?.isValid;
      return (await Promise.all(tokensOf(account).map(({ jti }) => find(jti)))).includes(true);
    },
    async withdrawConsent(account) {
      for (const { grantId } of tokensOf(account)) {
        await provider.RefreshToken.revokeByGrantId(grantId as string);
      }
      for (const { jti } of tokensOf(account)) {
        await (await provider.AccessToken.find(jti))?.destroy();
      }
    },
    addApp({ redirect_uri, ...app }) {
      const grant_types = ['authorization_code', 'refresh_token'];
      const client: ClientMetadata = { ...app, redirect_uris: [redirect_uri], grant_types };
      client.token_endpoint_auth_method = 'client_secret_post';
      self.secrets.push(app.client_secret);
      const { adapter } = provider.Client as unknown as {
        adapter: { upsert(id: string, client: object): void };
      };
      adapter.upsert(app.client_id, client);
    },
    async stop() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };

  const provider = new OidcProvider(issuer as string, configurationOf(self));
  function noteToken(token: IssuedToken): void {
    issued.push(token);
    self.secrets.push(token.jti);
  }
  provider.on('access_token.saved', noteToken).on('refresh_token.saved', noteToken);
  provider.on('authorization_code.saved', ({ jti }) => void self.secrets.push(jti));
  provider.on('grant.error', (_, { error }) => void self.exchanges.push(`error ${error}`));
  provider.on('grant.success', ({ oidc }) => {
    self.exchanges.push(`${oidc.params?.grant_type} ${oidc.account?.accountId}`);
  });

  const serveProvider = provider.callback();
  servers[0].on('request', async (request, response) => {
    if (request.url === '/token') await self.beforeToken?.();
    if (!request.url?.startsWith('/interaction/')) void serveProvider(request, response);
    else consent(provider, request, response).catch(() => response.destroy());
  });

  const stateful = GENERATIONS.legacy(() => createStatefulServer().server);
  async function serveTools(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.url === METADATA_PATH) {
      const metadata = {
        resource: self.url,
        authorization_servers: [issuer],
        scopes_supported: ['openid', SCOPE],
      };
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(metadata));
    }
    const bearer = request.headers.authorization?.replace(/^Bearer /, '') ?? '';
    const token = await provider.AccessToken.find(bearer);
    if (token?.aud !== self.url || !token.scopes.has(SCOPE)) {
      const challenge = `Bearer resource_metadata="${origin}${METADATA_PATH}"`;
      return response.writeHead(401, { 'www-authenticate': challenge }).end();
    }
    if (isStateful) return stateful.handle(request, response);
    const handler = createMcpHandler(() => toolsFor(token.accountId, bearer, self.calls));
    return toNodeHandler(handler)(request, response);
  }
  servers[1].on('request', (request, response) => {
    serveTools(request, response).catch(() => response.destroy());
  });
  return self;
}
