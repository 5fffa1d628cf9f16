import { failureOf, sendWebhook, type Failure } from '@toolgate/http';
import type { OpenChannel } from '../channels';
import { sendEmail } from './email';
import type { OutgoingMessage } from '../message';
import { sendToSlack } from './slack';

/** Answers with what went wrong, if anything did, and never throws. */
export async function send(
  { channel, isGuarded }: OpenChannel,
  outgoing: OutgoingMessage,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const sendOptions = { isGuarded, signal };
  try {
    switch (channel.kind) {
      case 'email':
        return await sendEmail(channel, outgoing, sendOptions);
      case 'slack':
        return await sendToSlack(channel.url, outgoing, sendOptions);
      case 'webhook':
        return await sendWebhook(channel, { ...outgoing.message, id: outgoing.id }, sendOptions);
    }
  } catch (error) {
    return failureOf(error, sendOptions);
  }
}
