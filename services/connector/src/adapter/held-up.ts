import type { UpstreamCall } from './upstream';

/** A request may be held up after its last check: by a full pipe, a slow handshake or a token. */
export const HELD_UP_CHECK_MS = 100;

/** True if the request has still not left, and must now be given up. */
export async function isStoppedUnsent(
  request: { left: boolean },
  mayLeave: UpstreamCall['mayLeave'],
): Promise<boolean> {
  if (request.left || mayLeave === undefined) return false;
  return !(await mayLeave()) && !request.left;
}
