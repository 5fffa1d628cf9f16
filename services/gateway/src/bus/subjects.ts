import { BUS_REQUESTS, type BusRequestName } from '@toolgate/contracts/api';
import type { BusCredentials } from '@toolgate/contracts/gateway';

/**
 * A `session` is `<handle>.<nonce>`: the handle stands for one key or token, and the nonce for one
 * set of NATS credentials. NATS lets those publish under the session's `in` subjects alone, and
 * subscribe under its `out` subjects alone, so a subject proves who sent a message.
 */
export const IN = 'toolgate.in';
export const OUT = 'toolgate.out';
/** NATS answers here when a message of a feed found no subscriber. */
export const GONE = 'toolgate.gone';

export const SUBSCRIBE = 'feed.subscribe';

/** NATS drops a connection that sends too long a subject, and all clients share the gateway's. */
const MAX_REPLY_LENGTH = 256;
const LITERAL_SUBJECT = /^[\w-]+(?:\.[\w-]+)*$/;
const REQUEST_SUBJECT = /^toolgate\.in\.((\w+)\.\w+)\.(.+)$/s;

export const inboxPrefixOf = (session: string): string => `${OUT}.${session}.inbox`;

export function subjectsOf(session: string): BusCredentials['subjects'] {
  const requests = Object.entries(BUS_REQUESTS).map(([key, name]) => [
    key,
    `${IN}.${session}.${name}`,
  ]);
  return {
    ...(Object.fromEntries(requests) as Record<BusRequestName, string>),
    subscribe: `${IN}.${session}.${SUBSCRIBE}`,
    approvals: `${OUT}.${session}.approvals`,
    events: `${OUT}.${session}.events`,
  };
}

export interface Addressing {
  handle: string;
  operation: string;
  reply: string;
}

/** NATS does not check reply subjects, so a request whose reply would go elsewhere is void. */
export function addressingOf(subject: string, reply: string = ''): Addressing | undefined {
  const [, session, handle, operation] = REQUEST_SUBJECT.exec(subject) ?? [];
  if (!session || !handle || !operation || reply.length > MAX_REPLY_LENGTH) return undefined;
  const isOwn = reply.startsWith(`${inboxPrefixOf(session)}.`) && LITERAL_SUBJECT.test(reply);
  return isOwn ? { handle, operation, reply } : undefined;
}
