import { createHmac, randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import Stripe from 'stripe';

export const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;

const hex = (secret: string, text: string) =>
  createHmac('sha256', secret).update(text).digest('hex');

/** Headers as each sender writes them. `at` is in seconds. */
export const SENDERS = {
  standard: (
    body: string,
    secret = SECRET,
    at = Math.floor(Date.now() / 1000),
    id: string = randomUUID(),
  ) => ({
    'webhook-id': id,
    'webhook-timestamp': String(at),
    'webhook-signature': `v1,b2xk ${new Webhook(secret).sign(id, new Date(at * 1000), body)}`,
  }),
  github: (body: string, secret = SECRET) => ({
    'x-github-event': 'issues',
    'x-github-delivery': randomUUID(),
    'x-hub-signature-256': `sha256=${hex(secret, body)}`,
  }),
  slack: (body: string, secret = SECRET, at = Math.floor(Date.now() / 1000)) => ({
    'x-slack-request-timestamp': String(at),
    'x-slack-signature': `v0=${hex(secret, `v0:${at}:${body}`)}`,
  }),
  stripe: (payload: string, secret = SECRET, timestamp = Math.floor(Date.now() / 1000)) => ({
    'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp }),
  }),
};
