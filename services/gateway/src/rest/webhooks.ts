import { ToolgateError } from '@toolgate/contracts/errors';
import { VISITOR } from '@toolgate/contracts/primitives';
import { MAX_EVENT_BYTES, receiveWebhook, webhookPath } from '@toolgate/contracts/trigger';
import type { ServiceContext } from '@toolgate/service';
import type { RequestHandler } from 'express';
import { isUtf8 } from 'node:buffer';
import { readBytes } from '../http/body';
import { sendJson } from '../http/reply';

export const WEBHOOK_PATH = webhookPath(':workspace', ':trigger');

const SENDERS_HEADER =
  /^(webhook-|x-hub-signature-256$|x-github-event$|x-slack-|stripe-signature$)/;

/** The signature is the credential. It covers the exact bytes, so the body is passed on unparsed. */
export function takeWebhook({
  ask,
}: ServiceContext): RequestHandler<{ workspace: string; trigger: string }> {
  return async (request, response) => {
    const bytes = await readBytes(request, MAX_EVENT_BYTES);
    if (!isUtf8(bytes)) throw new ToolgateError('malformed_json');
    const headers = Object.entries(request.headers)
      .filter(([name]) => SENDERS_HEADER.test(name))
      .map(([name, value]) => [name, String(value)]);
    const receipt = await ask(receiveWebhook, VISITOR, {
      ...request.params,
      headers: Object.fromEntries(headers),
      body: bytes.toString(),
    });
    sendJson(response, 200, JSON.stringify(receipt));
  };
}
