// What the client and the gateway must agree on. Browsers load this, so it holds no schemas.

export const FEED_PATH = '/v1/feed';
export const FEED_HEARTBEAT_MS = 10_000;

/** The operations that a bus client can ask for, by the names of their `subjects`. */
export const BUS_REQUESTS = {
  call: 'calls.create',
  get_call: 'calls.get',
  withdraw: 'calls.withdraw',
  tools: 'tools.list',
  check: 'checks.create',
  list_approvals: 'approvals.list',
  get_approval: 'approvals.get',
  approve: 'approvals.approve',
  decline: 'approvals.decline',
} as const;
export type BusRequestName = keyof typeof BUS_REQUESTS;

/** On a request, with any value: its answer may come in several messages. */
export const ACCEPT_PARTS_HEADER = 'Toolgate-Accept-Parts';
/** Such as `2/5`, on each message of an answer that is too large for one. */
export const PART_HEADER = 'Toolgate-Part';

/** Of a message's greatest size, this much is left for headers. */
export const HEADER_ROOM_BYTES = 1024;

export const toEntityTag = (version: string): string => (version === '*' ? '*' : `"${version}"`);

/** A proxy that compresses a reply marks its tag as weak, and the version is still the same. */
export const versionIn = (entityTag: string): string =>
  entityTag.trim().replace(/^(?:W\/)?"(.*)"$/, '$1');

/**
 * Signing in and checking create nothing, a proposal is answered once by itself, and no copy of a
 * call's arguments may be kept where erasing the call would miss it.
 */
const NO_FIRST_ANSWER =
  /^(session|password|bus|checks|calls|approvals|policy)\.|^(agents\.check|config\.apply)$/;

/** Whether an `Idempotency-Key` makes a repeat of the operation give its first answer. */
export function keepsFirstAnswer(operation: { name: string; route: { method: string } }): boolean {
  return operation.route.method !== 'GET' && !NO_FIRST_ANSWER.test(operation.name);
}
