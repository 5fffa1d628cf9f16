import { MAX_WAIT_SECONDS, SECOND_MS } from '@toolgate/contracts/primitives';
import type { Retention } from './body-pages';
import type { CallRecord } from './call-record';

/** A result takes a moment to reach the gateway, which may stop waiting meanwhile. */
const DELIVERY_MS = 250;

/**
 * A read's result is kept briefly only if its caller was there to be handed it. A caller that was
 * told to come back may take days, and a workflow's run reads its steps from the activity log.
 */
export function retentionOfResult(record: CallRecord, endedAt: number): Retention {
  const { permission, decision, door, received_at } = record;
  if (permission !== 'read' || decision === 'wait' || door === 'workflow') return 'long';
  const heldUntil = received_at + (record.hold_ms ?? MAX_WAIT_SECONDS * SECOND_MS);
  return endedAt + DELIVERY_MS < heldUntil ? 'brief' : 'long';
}
