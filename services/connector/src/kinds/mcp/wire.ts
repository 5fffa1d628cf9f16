import type { JsonText } from '@toolgate/bus';
import type { Failure, UpstreamCall } from '../../adapter';
import type { Edges } from './line-reader';

export type RequestId = string | number;

export interface Draft {
  /** Only a request has one. */
  id?: RequestId;
  /** Absent from a reply to the server. */
  method?: string;
  /** One JSON-RPC message on one line. A wire may free a buffer that it will not send again. */
  json: JsonText;
  call?: UpstreamCall;
}

export interface Outgoing {
  readonly draft: Draft;
  /** True while the server may be acting on it. The wire sets it before any byte leaves. */
  left: boolean;
  /** True once its outcome is known. It must not leave after that. */
  ended: boolean;
  /** Set by the wire: frees what it holds for a message that nobody waits for any more. */
  withdraw: (() => void) | undefined;
}

/** Something that stays open until the server ends it. */
export interface Subscription {
  closed: Promise<unknown>;
}

/** Carries messages to a server and back, without reading them. */
export interface Wire {
  /** Whether hanging up cancels a request. If not, the server needs a `cancelled` notification. */
  readonly cancelsByHangingUp?: boolean;
  /** Whether it repeats the arguments that a schema marks in headers. */
  readonly mirrorsHeaders?: boolean;
  /** Whether the server can tell this wire's calls from another's, and so keep state for them. */
  readonly hasSession: boolean;
  start?(): Promise<void>;
  send(message: Outgoing): void;
  setProtocolVersion?(version: string): void;
  /** Opens the stream for the server's own messages, on a wire that needs a separate one. */
  listen?(): Promise<Subscription | undefined>;
  close(): Promise<void>;
}

export interface WireListener {
  received(text: string): void;
  /** A message past the size limit was skipped. */
  oversized(edges: Edges): void;
  /** A message that expects no reply has been handed over. */
  delivered(message: Outgoing): void;
  /** Has no effect on a message that has already ended. */
  failed(message: Outgoing, failure: Failure): void;
  /** Nothing new can be sent, but requests in flight may still be answered. */
  unreachable(detail: string): void;
  /** Nothing more can be sent or received. */
  broken(detail: string): void;
  /** Resolves once the handshake has been made again. */
  sessionForgotten(): Promise<void>;
}
