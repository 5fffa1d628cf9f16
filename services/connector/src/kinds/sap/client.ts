import { sha256 } from '@toolgate/service';
import {
  CallFailure,
  rejected,
  type AdapterContext,
  type CallScope,
  type HttpClient,
} from '../../adapter';
import { refusalOf, withQuery, type Query } from '../shared/vendor';
import { dialectOf } from './odata';

const LOCKED_OUT =
  'SAP refused the communication user or its password. So that SAP does not lock the user, ' +
  'they are not tried again until one of them changes or the connection is saved again.';

/**
 * A digest of the credentials that SAP last refused. Keyed by the link's signal, so it survives
 * reconnecting.
 */
const refusedSignIns = new WeakMap<AbortSignal, string>();

interface SapError {
  error: { code: string; message: string | { value: string } };
}

function wordsOf({ error: { code, message } }: SapError): string {
  return `${typeof message === 'string' ? message : message.value} (${code})`;
}

function rootOf(service: string): string {
  return service.endsWith('/') ? service : `${service}/`;
}

/** Sends GET alone, and only to entity sets: in V2, a GET of a function import can change data. */
export class SapClient {
  private readonly http: HttpClient;
  private readonly knownSets = new Map<string, string[]>();

  constructor(
    private readonly context: AdapterContext,
    private readonly tenant: { url: string; user: string },
  ) {
    const headers = { accept: 'application/json' };
    this.http = context.http({ url: tenant.url, headers, noRedirects: true });
  }

  async entitySets(service: string, scope: CallScope = {}): Promise<string[]> {
    const names = dialectOf(service).entitySets(await this.get(rootOf(service), scope));
    this.knownSets.set(service.toLowerCase(), names);
    return names;
  }

  async read(
    { service, entitySet, key = '' }: { service: string; entitySet: string; key?: string },
    query: Query,
    scope: CallScope,
  ): Promise<unknown> {
    const isKnown = this.knownSets.get(service.toLowerCase())?.includes(entitySet);
    if (!isKnown && !(await this.entitySets(service, scope)).includes(entitySet)) {
      throw rejected(`${entitySet} is not an entity set of this service. See list_entity_sets.`);
    }
    return this.get(withQuery(rootOf(service) + entitySet + key, query), scope);
  }

  private async get(path: string, scope: CallScope): Promise<unknown> {
    const { credentials, signal } = this.context;
    const { url, user } = this.tenant;
    const password = await credentials.secret('sap_password', new URL(url).hostname);
    const basic = Buffer.from(`${user}:${password}`).toString('base64');
    credentials.hide('basic', basic);
    const signIn = sha256(`${url} ${basic}`);
    if (refusedSignIns.get(signal) === signIn) throw rejected(LOCKED_OUT);

    const headers = { authorization: `Basic ${basic}` };
    const reply = await this.http.send({ path, headers }, scope);
    if (reply.status < 300) return reply.json();
    if (reply.status === 401) {
      refusedSignIns.set(signal, signIn);
      throw new CallFailure({ kind: 'rejected', detail: LOCKED_OUT, httpStatus: 401 });
    }
    if (reply.status === 403) {
      const detail = 'No communication arrangement opens this service to the user (HTTP 403).';
      throw new CallFailure({ kind: 'rejected', detail, httpStatus: 403 });
    }
    throw refusalOf(reply, wordsOf);
  }
}
