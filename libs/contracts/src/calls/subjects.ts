import { isPaid } from '../billing/records/paid';
import { NO_GATEWAY, type CallEvent } from './events';

/**
 * A message's subject has one token for each of these readers, set if any event in it is theirs,
 * and ends in the gateway that waits for it. So nobody but audit is sent what they would ignore.
 */
export const CALL_READERS = ['policy', 'shared', 'stdio', 'approval', 'billing'] as const;
export type CallReader = (typeof CALL_READERS)[number];

export const EVERY_CALL_SUBJECT = 'toolgate.calls.>';

export function isReadBy(reader: CallReader, event: CallEvent): boolean {
  switch (event.type) {
    case 'requested':
      return reader === 'policy';
    case 'decided': {
      const { call, decision } = event;
      if (decision.verdict !== 'refuse' && isPaid(decision.target)) {
        if (decision.quoted_micros === undefined) return reader === 'billing';
      }
      // Approval asks for an approved call again and again, until it sees any verdict on it.
      if (reader === 'approval') return decision.verdict === 'wait' || call.approved !== undefined;
      return decision.verdict === 'run' && reader === decision.target.worker_group;
    }
    case 'reported':
      return reader === 'billing';
    case 'finished':
      return reader === 'approval' && event.approval_id !== undefined;
    case 'noted':
      return reader === 'approval' && event.notice !== undefined;
    case 'proposed':
    case 'joined':
      return false;
  }
}

/** The gateway that can answer its caller with this event. */
export function gatewayOf(event: CallEvent): string {
  if (event.type === 'requested' || event.type === 'noted') return NO_GATEWAY;
  if (event.type === 'reported') return NO_GATEWAY;
  if (event.type === 'decided' && event.decision.verdict !== 'refuse') return NO_GATEWAY;
  return event.call.gateway;
}

function subject(tokenOf: (reader: CallReader) => string, gateway: string): string {
  return `toolgate.calls.${CALL_READERS.map(tokenOf).join('.')}.${gateway}`;
}

/** The events must not be for different gateways. */
export function callSubject(events: CallEvent[]): string {
  const hasWork = (reader: CallReader): boolean => events.some((event) => isReadBy(reader, event));
  const gateway = events.map(gatewayOf).find((id) => id !== NO_GATEWAY) ?? NO_GATEWAY;
  return subject((reader) => (hasWork(reader) ? reader : '-'), gateway);
}

export function readerFilter(wanted: CallReader): string {
  return subject((reader) => (reader === wanted ? reader : '*'), '*');
}

export function gatewayFilter(gateway: string): string {
  return subject(() => '*', gateway);
}
