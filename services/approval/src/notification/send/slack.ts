import type { JsonObject } from '@toolgate/contracts/json';
import type { Message, OutgoingMessage } from '../message';
import { post, type Failure, type SendOptions } from '@toolgate/http';

const MAX_TEXT_LENGTH = 3000;
const ERROR_NAME = /^[a-z]+(_[a-z]+)+$/;

/** These three are all that Slack wants escaped. A cut must leave no half of an entity behind. */
function asText(text: string): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return escaped.slice(0, MAX_TEXT_LENGTH).replace(/&[a-z]*$|\p{Surrogate}$/u, '');
}

const section = (text: JsonObject): JsonObject => ({ type: 'section', text });

/** Only the link is markup, so that no name can format the message or mention anybody. */
export function slackPayload({ title, paragraphs, url }: Message): JsonObject {
  const texts = [title, ...paragraphs].filter((text) => text !== '').map(asText);
  const blocks = texts.map((text) => section({ type: 'plain_text', text, emoji: false }));
  if (url !== undefined) {
    blocks.push(section({ type: 'mrkdwn', text: `<${asText(url)}|Review it>`, verbatim: true }));
  }
  return { text: asText(title), mrkdwn: false, unfurl_links: false, blocks };
}

export async function sendToSlack(
  url: string,
  { message }: OutgoingMessage,
  sendOptions: SendOptions,
): Promise<Failure | undefined> {
  const body = JSON.stringify(slackPayload(message));
  const { isSuccess, status, text, notBefore } = await post(url, { body }, sendOptions);
  if (isSuccess) return undefined;
  return {
    why: `Slack answered ${status}${ERROR_NAME.test(text) ? ` (${text})` : ''}.`,
    isPermanent: status < 500 && status !== 408 && status !== 429,
    notBefore,
  };
}
