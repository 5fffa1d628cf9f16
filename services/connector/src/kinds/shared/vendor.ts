import {
  failureOfReply,
  refusalIn,
  type CallFailure,
  type Description,
  type HttpReply,
} from '../../adapter';

/** It is official unless the configuration file has put another address in the vendor's place. */
export function describeVendor(host: string, otherUrl: string | undefined): Description {
  if (otherUrl !== undefined) return { worker_group: 'shared', host: new URL(otherUrl).host };
  return { worker_group: 'shared', host, badge: 'official' };
}

export type Query = Record<string, string | number | boolean | string[] | undefined>;

/** Lists are joined by commas. A space is `%20`: SAP and OAuth 1.0a signers take `+` as it stands. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined && String(value) !== '')
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  return pairs.length === 0 ? path : `${path}?${pairs.join('&')}`;
}

/** The failure of an error reply, in the words that `pick` finds in the vendor's JSON, if any. */
export function refusalOf<Body>(reply: HttpReply, pick: (body: Body) => string): CallFailure {
  try {
    return failureOfReply(reply, pick(reply.json<Body>()) || undefined);
  } catch {
    // A proxy or a sign-in page has answered in the vendor's place.
    return failureOfReply(reply);
  }
}

export function statusOf(error: unknown): number | undefined {
  return refusalIn(error).httpStatus;
}

/** For a check of a connection: a vendor that is over its rate limit is not down. */
export function unlessBusy(error: unknown): void {
  if (statusOf(error) !== 429) throw error;
}
