export {
  Endpoint,
  type BodyReader,
  type HttpTarget,
  type ResponseHeaders,
} from './client/endpoint';
export { fetchThrough } from './client/fetch';
export { isLoopbackHost, isPublicAddress } from './guard/address';
export { publicOnlyConnector } from './guard/connector';
export { publicLookup, resolvePublic, type Resolver } from './guard/lookup';
export { assertPublicHost, assertPublicUrl } from './guard/url';
export { parseRetryAfterMs } from './retry-after';
export { failureOf, type Failure, type SendOptions } from './webhooks/failure';
export { post } from './webhooks/post';
export { nextAttempt, retryAfter } from './webhooks/retry';
export { sendWebhook } from './webhooks/webhook';
