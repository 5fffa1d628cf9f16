// All that a kind may use of the connector.
export { Endpoint, type BodyReader, type HttpTarget, type ResponseHeaders } from '@toolgate/http';
export { secretsAmong, type NamedValue } from '../redaction/recognise-secrets';
export { asLiteral, spellingsOf } from '../redaction/spellings';
export { classifyTool } from '../tool/classify';
export type { Classification, ToolDefinition } from '../tool/definition';
export { namesIn } from '../vault/references';
export type { Adapter, AdapterContext, Adapters, SignInPlan } from './adapter';
export { answerWithin, CallFailure, rejected } from './answers';
export { CONFIG_FILES } from './config-files';
export type {
  MonidSetup,
  OpenConnections,
  Place,
  StoredConnections,
  StoredSetup,
} from './connections';
export { Credentials } from './credentials';
export {
  errored,
  failureOfRpcError,
  lost,
  messageOf,
  NEEDS_INPUT,
  notSent,
  refusalIn,
  reworded,
  TOO_DEEP,
  tooLarge,
  type Failure,
} from './failure';
export { fixedTool, fixedUpstream, type FixedTool } from './fixed-tools';
export { HELD_UP_CHECK_MS, isStoppedUnsent } from './held-up';
export {
  failureOfReply,
  HttpClient,
  type HttpOptions,
  type HttpReply,
  type HttpRequest,
} from './http-client';
export { failureOfConnection, failureOfStatus } from './http-failure';
export { MAX_RESULT_BYTES, MAX_TOOL_LIST_CHARACTERS, MAX_TOOLS, MIB } from './limits';
export type { CallSubject, Outcome, PaidCalls, PaidJob } from './paid-calls';
export { callerSince } from './session-caller';
export { Slots } from './slots';
export {
  STOPPED,
  type CallScope,
  type Reservation,
  type SessionCaller,
  type SessionUser,
  type Upstream,
  type UpstreamAnswer,
  type UpstreamCall,
  type UpstreamEvents,
} from './upstream';
