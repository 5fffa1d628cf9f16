import { failureOf, sendWebhook, type Failure } from '@toolgate/http';
import type { OpenChannel } from '../channels';
import { sendEmail } from './email';
import type { Letter } from './letter';
import { sendToSlack } from './slack';

/** Answers with what went wrong, if anything did, and never throws. */
export async function send(
  { channel, isGuarded }: OpenChannel,
  letter: Letter,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const sendOptions = { isGuarded, signal };
  try {
    switch (channel.kind) {
      case 'email':
        return await sendEmail(channel, letter, sendOptions);
      case 'slack':
        return await sendToSlack(channel.url, letter, sendOptions);
      case 'webhook':
        return await sendWebhook(channel, { ...letter.message, id: letter.id }, sendOptions);
    }
  } catch (error) {
    return failureOf(error, sendOptions);
  }
}
