import { createHmac, timingSafeEqual } from 'node:crypto';
import { verify as verifyGitHub } from '@octokit/webhooks-methods';
import { ToolgateError } from '@toolgate/contracts/errors';
import { asJsonObject, isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import type { WebhookScheme } from '@toolgate/contracts/trigger';
import { parseJsonText } from '@toolgate/text';
import { Webhook } from 'standardwebhooks';

/** What Standard Webhooks, Slack and Stripe all advise. */
const TOLERANCE_MS = 5 * MINUTE_MS;

export interface Delivery {
  headers: Record<string, string>;
  body: string;
}

export interface SignedEvent {
  /** The same for a retry or a replay. It is made only of what the signature covers. */
  key: string;
  type?: string;
  payload: unknown;
  /** No timestamp is signed, so a replay would pass at any time. */
  isTimeless?: boolean;
  /** Slack asks for this back, to verify the address. */
  challenge?: string;
}

interface Scheme {
  isSigned(delivery: Delivery, secret: string): boolean | Promise<boolean>;
  /** In seconds. */
  timestampOf?(delivery: Delivery): string | undefined;
  describe(delivery: Delivery, fields: JsonObject): Omit<SignedEvent, 'payload'>;
}

const textOrNone = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

const hmac = (secret: string, text: string): string =>
  createHmac('sha256', secret).update(text).digest('hex');

function isSame(given: string | undefined, expected: string): boolean {
  const [left, right] = [Buffer.from(given ?? ''), Buffer.from(expected)];
  return left.length === right.length && timingSafeEqual(left, right);
}

/** The values of one name in a header such as `t=1,v1=a,v1=b`. */
function stripeValues({ headers }: Delivery, name: string): string[] {
  return (headers['stripe-signature'] ?? '')
    .split(',')
    .flatMap((part) => (part.startsWith(`${name}=`) ? [part.slice(name.length + 1)] : []));
}

const SCHEMES: Record<WebhookScheme, Scheme> = {
  standard: {
    isSigned({ headers, body }, secret) {
      const { 'webhook-id': id, 'webhook-signature': signatures = '' } = headers;
      if (!id) return false;
      const at = new Date(Number(headers['webhook-timestamp']) * SECOND_MS);
      const expected = new Webhook(secret).sign(id, at, body);
      return signatures.split(' ').some((given) => isSame(given, expected));
    },
    timestampOf: ({ headers }) => headers['webhook-timestamp'],
    describe: ({ headers }, { type }) => ({
      key: String(headers['webhook-id']),
      type: textOrNone(type),
    }),
  },
  github: {
    isSigned: ({ headers: { 'x-hub-signature-256': signature }, body }, secret) =>
      !!signature && body !== '' && verifyGitHub(secret, body, signature),
    describe: ({ headers, body }) => ({
      key: body,
      type: headers['x-github-event'],
      isTimeless: true,
    }),
  },
  slack: {
    isSigned({ headers, body }, secret) {
      const signed = `v0:${headers['x-slack-request-timestamp']}:${body}`;
      return isSame(headers['x-slack-signature'], `v0=${hmac(secret, signed)}`);
    },
    timestampOf: ({ headers }) => headers['x-slack-request-timestamp'],
    describe: ({ body }, { event_id, event, type, command, challenge }) => ({
      key: textOrNone(event_id) ?? body,
      type: textOrNone(isJsonObject(event) ? event.type : (type ?? command)),
      challenge: type === 'url_verification' ? textOrNone(challenge) : undefined,
    }),
  },
  stripe: {
    isSigned(delivery, secret) {
      const expected = hmac(secret, `${stripeValues(delivery, 't')[0]}.${delivery.body}`);
      return stripeValues(delivery, 'v1').some((given) => isSame(given, expected));
    },
    timestampOf: (delivery) => stripeValues(delivery, 't')[0],
    describe: ({ body }, { id, type }) => ({ key: textOrNone(id) ?? body, type: textOrNone(type) }),
  },
};

/** GitHub and Slack can post a form. The body itself tells, as its content type is not signed. */
function payloadOf(body: string): unknown {
  if (!/^\w+=/.test(body)) return parseJsonText(body.replace(/^\uFEFF/, ''));
  const form = Object.fromEntries(new URLSearchParams(body));
  return form.payload === undefined ? form : parseJsonText(form.payload);
}

/** Also said when there is no such trigger, so that a stranger learns nothing of which exist. */
export function badSignature(): ToolgateError {
  return new ToolgateError('unauthenticated', {
    why: 'The signature is missing or wrong, or no trigger has this address.',
    next_step: 'Check the address, scheme and secret, and that no proxy alters the body.',
  });
}

/** Throws unless the delivery is signed with the secret, and recently. */
export async function readSigned(
  name: WebhookScheme,
  secret: string,
  delivery: Delivery,
  now: number,
): Promise<SignedEvent> {
  const scheme = SCHEMES[name];
  if (!(await scheme.isSigned(delivery, secret))) throw badSignature();
  const ageMs = scheme.timestampOf ? now - Number(scheme.timestampOf(delivery)) * SECOND_MS : 0;
  if (!(Math.abs(ageMs) <= TOLERANCE_MS)) {
    throw new ToolgateError('unauthenticated', {
      why: 'The timestamp is more than five minutes off.',
      next_step: 'Check the clock, and sign it anew.',
    });
  }
  const payload = payloadOf(delivery.body);
  const fields = asJsonObject(payload);
  // Slack's older proof of origin is a secret, which must not reach an agent.
  if (name === 'slack') delete fields.token;
  return { ...scheme.describe(delivery, fields), payload };
}
