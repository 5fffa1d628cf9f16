import { stringifyExact } from '@toolgate/contracts/json';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { Webhook } from 'standardwebhooks';
import type { Failure, SendOptions } from './failure';
import { post } from './post';

/** In Standard Webhooks, the one status by which a receiver says not to try again. */
const GONE = 410;

/** Signs as Standard Webhooks says. `id` stays the same for each attempt. */
export async function sendWebhook(
  { url, secret }: { url: string; secret: string },
  { id, type, at, data }: { id: string; type: string; at: number; data: unknown },
  sendOptions: SendOptions,
): Promise<Failure | undefined> {
  const body = stringifyExact({ type, timestamp: new Date(at).toISOString(), data });
  const now = new Date();
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / SECOND_MS)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
  const { isSuccess, status, notBefore } = await post(url, { body, headers }, sendOptions);
  if (isSuccess) return undefined;
  return { why: `The receiver answered ${status}.`, isPermanent: status === GONE, notBefore };
}
