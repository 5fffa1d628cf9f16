import { createHmac } from 'node:crypto';
import type { JsonObject } from '@toolgate/contracts/json';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import OAuth from 'oauth-1.0a';
import { rejected, Slots, type CallScope, type Credentials, type HttpClient } from '../../adapter';
import { refusalOf, withQuery, type Query } from '../shared/vendor';

/** An account's few concurrent requests are shared with all of the company's other systems. */
const MAX_REQUESTS_AT_ONCE = 2;
const MAX_WAITING_REQUESTS = 200;
const DEFAULT_WAIT_MS = 15 * SECOND_MS;

const SIGN_IN_ADVICE =
  'The cause is shown at Setup > Users/Roles > User Management > View Login Audit Trail.';

export interface NetSuitePage {
  items: JsonObject[];
  hasMore: boolean;
  totalResults: number;
}

interface NetSuiteError {
  'o:errorDetails': { detail: string; 'o:errorCode': string }[];
}

function wordsOf(error: NetSuiteError): string {
  const sentences = error['o:errorDetails'].map(({ detail, 'o:errorCode': code }) =>
    code === 'INVALID_LOGIN' ? `${code}. ${SIGN_IN_ADVICE}` : `${code}: ${detail}`,
  );
  return sentences.join(' ');
}

/** The only two requests that it can make are reads. Each is signed as it leaves. */
export class NetSuiteClient {
  private readonly slots = new Slots(MAX_REQUESTS_AT_ONCE, MAX_WAITING_REQUESTS);

  constructor(
    private readonly http: HttpClient,
    private readonly credentials: Credentials,
    private readonly account: { url: string; realm: string },
  ) {}

  query(statement: string, paging: Query, scope: CallScope = {}): Promise<NetSuitePage> {
    return this.send(withQuery('/services/rest/query/v1/suiteql', paging), scope, { q: statement });
  }

  records<Answer>(path: string, query: Query, scope: CallScope): Promise<Answer> {
    return this.send(withQuery(`/services/rest/record/v1/${path}`, query), scope);
  }

  private async send<Answer>(path: string, scope: CallScope, json?: JsonObject): Promise<Answer> {
    const method = json ? 'POST' : 'GET';
    await this.takeSlot(scope.deadline ?? Date.now() + DEFAULT_WAIT_MS);
    try {
      const authorization = await this.sign(method, new URL(path, this.account.url));
      const headers = { authorization, ...(json && { prefer: 'transient' }) };
      const reply = await this.http.send({ method, path, headers, json }, scope);
      if (reply.status >= 300) throw refusalOf(reply, wordsOf);
      return reply.json<Answer>();
    } finally {
      this.slots.release();
    }
  }

  private async takeSlot(deadline: number): Promise<void> {
    if ((await this.slots.take(deadline)) === 'taken') return;
    throw rejected('Too many NetSuite requests are waiting. Try again shortly.');
  }

  private async sign(method: string, url: URL): Promise<string> {
    const secret = (name: string): Promise<string> =>
      this.credentials.secret(`netsuite_${name}`, url.hostname);
    const signer = new OAuth({
      consumer: { key: await secret('consumer_key'), secret: await secret('consumer_secret') },
      realm: this.account.realm,
      signature_method: 'HMAC-SHA256',
      hash_function: (base, key) => createHmac('sha256', key).update(base).digest('base64'),
    });
    const token = { key: await secret('token_id'), secret: await secret('token_secret') };
    return signer.toHeader(signer.authorize({ method, url: url.href }, token)).Authorization;
  }
}
