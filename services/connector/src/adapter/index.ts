export { secretsAmong } from '../connection/recognise-secrets';
export type { ToolDefinition, Upstream, UpstreamAnswer, UpstreamCall } from '../upstream/upstream';
export type {
  Adapter,
  AdapterContext,
  IssuedOAuthGrant,
  OAuthEndpoints,
  OpenConnections,
  SignInPlan,
} from './adapter';
export { answerWithin, CallFailure, rejected } from './answers';
export type { Credentials } from './credentials';
export { fixedTool, fixedUpstream, type FixedTool } from './fixed-tools';
export {
  failureOfReply,
  type CallScope,
  type HttpClient,
  type HttpOptions,
  type HttpReply,
  type HttpRequest,
} from './http-client';
