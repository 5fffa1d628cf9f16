import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect, credsAuthenticator } from '@nats-io/transport-node';
import { CALL_READERS } from '@toolgate/contracts/calls';

const STREAM = 'TOOLGATE_CALLS';
const POLL_MS = 40;

/** Has JetStream deliver again each message that a reader is working on. Says if it found any. */
export async function redeliver(env: Record<string, string>, forMs: number): Promise<boolean> {
  const authenticator = credsAuthenticator(readFileSync(env.NATS_CREDS as string));
  const nats = await connect({ servers: env.NATS_URL, authenticator });
  const refused = new Set<string>();
  try {
    const { consumers } = await jetstreamManager(nats);
    for (const until = Date.now() + forMs; Date.now() < until; await sleep(POLL_MS)) {
      for (const reader of CALL_READERS) {
        const { delivered, num_ack_pending } = await consumers.info(STREAM, reader);
        const message = `${STREAM}.${reader}.1.${delivered.stream_seq}`;
        if (num_ack_pending === 0 || refused.has(message)) continue;
        refused.add(message);
        nats.publish(`$JS.ACK.${message}.${delivered.consumer_seq}.0.0`, '-NAK');
      }
    }
    await nats.flush();
    return refused.size > 0;
  } finally {
    await nats.close();
  }
}
