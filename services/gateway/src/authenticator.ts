import type { IncomingMessage } from 'node:http';
import { ToolgateError } from '@toolgate/contracts/errors';
import { ANY_PERSON, mayUse, type Route } from '@toolgate/contracts/operation';
import { OPERATOR, VISITOR, type Caller } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  CREDENTIALS,
  keyOriginOf,
  FORMER_AGENTS,
  FORMER_PEOPLE,
  isAgentKey,
  PEOPLE,
  removedAt,
  type Credential,
} from '@toolgate/contracts/workspace';
import { sha256, type ServiceContext } from '@toolgate/service';
import { Cookie, refuseForgery } from './sign-in/cookies';

const BEARER = /^bearer +(\S+)$/i;

interface Known {
  workspace: string;
  credential: Credential;
  expiresAt: number;
}

function bearerHashOf({ headers }: IncomingMessage): string {
  const secret = BEARER.exec(headers.authorization ?? '')?.[1];
  if (secret === undefined) throw new ToolgateError('unauthenticated');
  return sha256(secret);
}

/** Knows who is calling, from memory. Secrets are compared only as hashes. */
export class Authenticator {
  readonly sessionCookie: Cookie;
  private readonly publicUrl: string;
  private readonly byHash = new Map<string, Known>();
  private readonly operatorHash?: string;

  constructor(private readonly context: ServiceContext) {
    const { operatorKey, publicUrl } = context.settings;
    this.publicUrl = publicUrl;
    this.sessionCookie = new Cookie(publicUrl, 'session');
    this.operatorHash = operatorKey && sha256(operatorKey);
    context.models.watch(CREDENTIALS, ({ workspace, before, after }) => {
      if (before && this.byHash.get(before.hash)?.credential === before) {
        this.byHash.delete(before.hash);
      }
      if (after === undefined) return;
      const expiresAt = after.expires_at === undefined ? Infinity : Date.parse(after.expires_at);
      this.byHash.set(after.hash, { workspace, credential: after, expiresAt });
    });
  }

  /** The hash of the request's secret. NATS credentials that it asks for are tied to this hash. */
  hashOf(request: IncomingMessage): string {
    const hasBearer = request.headers.authorization !== undefined;
    const session = hasBearer ? undefined : this.sessionCookie.read(request);
    return session === undefined ? bearerHashOf(request) : sha256(session);
  }

  /** Authenticates the caller, and throws unless they may use the route. */
  async admit(route: Route, request: IncomingMessage): Promise<Caller> {
    if (route.access.includes('anyone')) {
      // Programs send no Origin. Another site must not sign a browser in or out.
      if (request.headers.origin !== undefined) refuseForgery(request, this.publicUrl);
      return VISITOR;
    }
    const isForPeople = route.access.some((access) => ANY_PERSON.includes(access));
    const caller = await (isForPeople ? this.authenticate(request) : this.byBearer(request));
    assertMayUse(route, caller);
    return caller;
  }

  /** By bearer or, where there is none, by the session's cookie. */
  async authenticate(request: IncomingMessage): Promise<Caller> {
    if (request.headers.authorization !== undefined) return this.byBearer(request);
    const session = await this.sessionOf(request);
    if (session === undefined) return this.byBearer(request);
    refuseForgery(request, this.publicUrl);
    return session.caller;
  }

  /** A connected app's token was issued for `/mcp`, and counts nowhere else. */
  async byBearer(request: IncomingMessage, isMcp: boolean = false): Promise<Caller> {
    const hash = bearerHashOf(request);
    const { models } = this.context;
    if (!models.isCurrent()) await models.confirm();

    if (hash === this.operatorHash) return OPERATOR;
    // Another gateway may have issued it a moment ago.
    if (!this.byHash.has(hash)) await models.confirm();
    const caller = this.holderOf(hash, isMcp ? 'mcp' : undefined);
    if (caller === undefined) throw new ToolgateError('unauthenticated');
    return caller;
  }

  /** Confirms the read models first, so that a session ends at every gateway at once. */
  async sessionOf(request: IncomingMessage): Promise<{ id: string; caller: Caller } | undefined> {
    const secret = this.sessionCookie.read(request);
    if (secret === undefined) return undefined;
    await this.context.models.confirm();
    const hash = sha256(secret);
    const { id = '', only_for } = this.byHash.get(hash)?.credential ?? {};
    const caller = only_for === 'session' ? this.holderOf(hash, only_for) : undefined;
    return caller && { id, caller };
  }

  holderOf(hash: string, usedFor?: Credential['only_for']): Caller | undefined {
    const known = this.byHash.get(hash);
    if (known === undefined || known.expiresAt <= Date.now()) return undefined;
    const { workspace, credential } = known;
    if (credential.only_for !== undefined && credential.only_for !== usedFor) return undefined;
    const { models } = this.context;
    const { kind, id } = credential.holder;
    const since = removedAt(
      models,
      kind === 'agent' ? FORMER_AGENTS : FORMER_PEOPLE,
      workspace,
      id,
    );
    if (kind === 'agent') {
      const key_origin = keyOriginOf(credential);
      const maker_since = removedAt(models, FORMER_PEOPLE, workspace, key_origin?.made_by);
      const key_id = isAgentKey(credential) ? credential.id : undefined;
      const caller = { kind, id, workspace, key_id, key_origin, since, maker_since };
      return models.get(AGENTS, workspace, id) && caller;
    }
    const person = models.get(PEOPLE, workspace, id);
    return person && { kind, id, workspace, role: person.role, token_id: credential.id, since };
  }
}

export function assertMayUse(route: Route, caller: Caller): void {
  if (mayUse(route, caller)) return;
  const isForAgents = route.access.every((access) => access === 'agent');
  const allowed = route.access.map((access) => `${access}s`).join(', ');
  throw new ToolgateError('forbidden', {
    why: `This is for ${allowed} only, and the credential is that of ${describe(caller)}.`,
    ...(isForAgents && { next_step: 'Use an agent’s key. An owner or admin can make one.' }),
  });
}

function describe({ kind, role }: Caller): string {
  const word = role ?? kind;
  return `${word === 'member' ? 'a' : 'an'} ${word}`;
}
