import { clientMetadata, signInCallbackUrl } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { isLoopbackHost } from '@toolgate/http';
import { z } from 'zod';
import { objectIn } from '../adapter';
import type { OAuthServer } from './discovery';
import { askVendor, quoteError } from './vendor-fetch';

export interface OAuthClient {
  id: string;
  secret?: string;
  /** How it proves itself, if the server has said. */
  method?: string;
}

const Registered = z.object({
  client_id: z.string(),
  client_secret: z.string().nullish(),
  token_endpoint_auth_method: z.string().nullish(),
});

const METHODS = ['none', 'client_secret_post', 'client_secret_basic'];

export function needsOwnApp(why: string, publicUrl: string): ToolgateError {
  return new ToolgateError('upstream_rejected', {
    why,
    next_step:
      `Make an OAuth app at the vendor with the redirect address ${signInCallbackUrl(publicUrl)}, ` +
      'and give its client_id and client_secret in the connection’s `oauth`.',
  });
}

/** For a connection without an app of its own: a metadata document, or else dynamic registration. */
export async function register(server: OAuthServer, publicUrl: string): Promise<OAuthClient> {
  const { metadata, publicOnly } = server;
  const { client_id: documentUrl, ...description } = clientMetadata(publicUrl);
  const { protocol, hostname } = new URL(publicUrl);
  const isLocal = isLoopbackHost(hostname);
  if (metadata.client_id_metadata_document_supported && protocol === 'https:' && !isLocal) {
    return { id: documentUrl };
  }
  if (metadata.registration_endpoint === undefined) {
    throw needsOwnApp('This OAuth server does not let Toolgate register itself.', publicUrl);
  }

  const offered = metadata.token_endpoint_auth_methods_supported ?? ['client_secret_basic'];
  const json = {
    ...description,
    application_type: isLocal ? 'native' : 'web',
    token_endpoint_auth_method: METHODS.find((method) => offered.includes(method)),
  };
  const request = { method: 'POST', json };
  const reply = await askVendor(metadata.registration_endpoint, request, { publicOnly });
  const answer = objectIn(reply.text());
  const { data } = Registered.safeParse(answer);
  if (reply.status >= 300 || !data) {
    const why = `The OAuth server refused to register Toolgate: ${quoteError(answer, reply.status)}.`;
    throw needsOwnApp(why, publicUrl);
  }
  const method = data.token_endpoint_auth_method ?? json.token_endpoint_auth_method;
  return { id: data.client_id, secret: data.client_secret ?? undefined, method };
}
