import type { JsonText } from '@toolgate/bus';
import type { Progress } from '@toolgate/contracts/calls';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Classification, ToolDefinition } from '../tool/definition';

export const MIB = 1024 * 1024;

export const MAX_RESULT_BYTES = 64 * MIB;

export const MAX_TOOLS = 10_000;
export const MAX_TOOL_LIST_CHARACTERS = 32 * MIB;

/** An agent, together with the person it acts for. */
export interface SessionCaller {
  agent: string;
  person?: string;
  /** When the agent, person or connection was last removed or reset, or 0. */
  since: number;
  /** Equal for the calls that may see one another's state. */
  name: string;
}

export interface SessionUser {
  /** The person whose sign-in to use, where each member has their own. */
  account?: string;
  caller?: SessionCaller;
}

/** One call's hold on its session, which is not ended until the hold is released. */
export interface Reservation {
  /** Set while the session is being opened. If the try fails, `call` answers with why. */
  opening?: Promise<'tried' | 'no_room'>;
  call: Upstream['call'];
  /** True once, if the session replaces one that its caller had. */
  takeRestart(): boolean;
  release(): void;
}

export interface UpstreamCall {
  /** The call's id. */
  id: string;
  workspace: string;
  /** The person whose sign-in to use, where each member has their own. */
  account?: string;
  /** Set if the call has a session of its own to run in. */
  reservation?: Reservation;
  definition: ToolDefinition;
  /**
   * The exact JSON text that was checked. It is sent as it is. A large one comes as a buffer, which
   * is freed once the call is answered: copy it before a wait or a write.
   */
  argumentsJson: JsonText;
  traceparent: string;
  tracestate?: string;
  timeoutMs: number;
  /** Set for a free read. Anything else that has left is seen to its end. */
  mayCancel?: boolean;
  /** Whoever makes the call wait, or sends it again, asks this first. If false, answer `STOPPED`. */
  mayLeave?: () => Promise<boolean>;
  /** Set only if the caller asked for progress. */
  onProgress?: (report: Progress) => void;
}

/** Present when an HTTP server answered with an error status. */
export interface HttpRefusal {
  httpStatus?: number;
  /** How long the server asked to be left alone. */
  retryAfterMs?: number;
  /** The JSON-RPC error with which it named the protocol versions that it does speak. */
  versionError?: JsonObject;
}

export type UpstreamAnswer =
  /** The tool answered. `resultJson` is an MCP tool result, as compact JSON. */
  | { kind: 'result'; resultJson: string; isError: boolean }
  /** A healthy server turned this request down without running it. */
  | ({ kind: 'rejected'; detail: string } & HttpRefusal)
  /** A healthy server began the call, and answered that it could not finish it. */
  | ({ kind: 'errored'; detail: string } & HttpRefusal)
  /** Nothing left, for certain. */
  | { kind: 'not_sent'; detail: string; isStopped?: true }
  /** The request may have been acted on, and no usable answer came. */
  | ({
      kind: 'lost';
      cause: 'timeout' | 'broken' | 'too_large' | 'cancelled';
      detail: string;
    } & HttpRefusal);

/** The answer for a call that may no longer leave. */
export const STOPPED = {
  kind: 'not_sent',
  detail: 'The call was stopped before it left.',
  isStopped: true,
} satisfies UpstreamAnswer;

/** A request may be held up after its last check: by a full pipe, a slow handshake or a token. */
export const HELD_UP_CHECK_MS = 100;

/** True if the request has still not left, and must now be given up. */
export async function isStoppedUnsent(
  request: { left: boolean },
  mayLeave: UpstreamCall['mayLeave'],
): Promise<boolean> {
  if (request.left || mayLeave === undefined) return false;
  return !(await mayLeave()) && !request.left;
}

export interface UpstreamEvents {
  toolsChanged(): void;
  /** The server had forgotten the session, and has been given a new one. */
  sessionRenewed?(): void;
  /** It takes no more calls and needs opening anew. Those in flight may finish. */
  outdated?(): void;
  /** The link is gone for good. Not raised by `close`. */
  broken(detail: string): void;
}

/** One open link to a tool server. It never reconnects, and never sends a call twice. */
export interface Upstream {
  /** Whether the server may remember one call in the next. */
  readonly keepsState?: boolean;
  listTools(): Promise<ToolDefinition[]>;
  /** What the adapter knows of a tool for certain. The rest is read from its name and hints. */
  classify?(definition: ToolDefinition): Partial<Classification> | undefined;
  /** Only where calls run in different sessions. It opens the user's session if need be. */
  reserve?(user: SessionUser): Reservation;
  /** Never rejects, and settles within `timeoutMs`. */
  call(call: UpstreamCall): Promise<UpstreamAnswer>;
  /** Ends the call as `lost`, and tells the server, if it is in flight and `mayCancel`. */
  cancel?(callId: string): void;
  /** A member has linked another account, or has lost their link. */
  accountChanged?(account: string): void;
  /** Calls in flight end as `lost`. */
  close(): Promise<void>;
}

/** What the requests of one call share. */
export interface CallScope extends Pick<UpstreamCall, 'mayLeave'> {
  /** Whose sign-in to use. By default, the one that the tools are listed with. */
  account?: string;
  /** By default, 15 seconds from now. */
  deadline?: number;
  /** Set by the client once it has sent a request. */
  hasLeft?: boolean;
  /** Set by the client once a request other than GET or HEAD has succeeded. */
  hasChanged?: boolean;
}
