import {
  defaultTextMapGetter,
  propagation,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Attributes,
  type Context,
  type SpanOptions,
} from '@opentelemetry/api';
import type { CallKey, CallReader } from '@toolgate/contracts/calls';
import { randomHex } from '../ids';

const TRACEPARENT = /^00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$/;

/** Narrower than W3C's grammar: it reaches servers unchecked, so it may hold no text or address. */
const TRACESTATE_MEMBER = /^[a-z0-9][a-z0-9_*/@-]*=[\w:;.~+/|%-]+$/;
const MAX_TRACESTATE_LENGTH = 512;

const DESTINATION = 'toolgate.calls';

export type TraceContext = Pick<CallKey, 'traceparent' | 'tracestate'>;

/** How a step ended. Only ids, names and codes belong here: never what a call carries. */
export interface SpanEnd {
  callId?: string;
  tool?: string;
  verdict?: string;
  status?: string;
  /** The code of the error, if the step failed. */
  code?: string;
}

export interface CallSpan extends TraceContext {
  end(outcome?: SpanEnd): void;
}

export interface Sampling {
  /** The share of calls that are traced. */
  ratio: number;
  /** Whether a caller's own decision overrides the share. */
  followsParent: boolean;
}

let sampling: Sampling | undefined;

/**
 * Until this is called, trace context is passed on and no span is made. The door decides once for
 * each call, without the SDK, so a call that is not sampled costs each step one comparison.
 */
export function enableSpans(chosen: Sampling): void {
  sampling = chosen;
}

const ignore = (): void => undefined;

function unrecorded(traceparent: string, tracestate: string | undefined): CallSpan {
  return { traceparent, tracestate, end: ignore };
}

export function traceIdOf(traceparent: string): string {
  return traceparent.slice(3, 35);
}

function isSampled(traceparent: string): boolean {
  return Number.parseInt(traceparent.charAt(54), 16) % 2 === 1;
}

export function isTraced({ traceparent }: TraceContext): boolean {
  return sampling !== undefined && isSampled(traceparent);
}

function contextOf(carrier: Partial<TraceContext>): Context {
  return propagation.extract(ROOT_CONTEXT, carrier, defaultTextMapGetter);
}

function record(name: string, options: SpanOptions, parent: Partial<TraceContext>): CallSpan {
  const span = trace.getTracer('toolgate').startSpan(name, options, contextOf(parent));
  const { traceId, spanId, traceFlags } = span.spanContext();
  return {
    traceparent: `00-${traceId}-${spanId}-0${traceFlags}`,
    tracestate: parent.tracestate,
    end({ callId, tool, verdict, status, code } = {}) {
      span.setAttributes({
        'toolgate.call.id': callId,
        'gen_ai.tool.name': tool,
        'toolgate.verdict': verdict,
        'toolgate.status': status,
        'error.type': code,
      });
      if (code !== undefined) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end();
    },
  };
}

function toolAttributes(isMcp: boolean): Attributes {
  const method = isMcp ? 'tools/call' : undefined;
  return { 'gen_ai.operation.name': 'execute_tool', 'mcp.method.name': method };
}

function messagingAttributes(operation: 'send' | 'process', callId: string): Attributes {
  return {
    'messaging.system': 'nats',
    'messaging.operation.name': operation,
    'messaging.operation.type': operation,
    'messaging.destination.name': DESTINATION,
    'messaging.message.conversation_id': callId,
  };
}

function acceptedState(claimed: unknown): string | undefined {
  if (typeof claimed !== 'string' || claimed.length > MAX_TRACESTATE_LENGTH) return undefined;
  const members = claimed.split(',').map((member) => member.trim());
  return members.filter((member) => TRACESTATE_MEMBER.test(member)).join(',') || undefined;
}

/** Starts a call's trace at a door, under the caller's `traceparent` if it sent a valid one. */
export function startTrace(claimed: {
  door: string;
  traceparent?: unknown;
  tracestate?: unknown;
}): CallSpan {
  const { door, traceparent: given } = claimed;
  const traceparent = typeof given === 'string' && TRACEPARENT.test(given) ? given : undefined;
  const tracestate = traceparent && acceptedState(claimed.tracestate);
  if (traceparent && sampling === undefined) return unrecorded(traceparent, tracestate);

  const isChosen =
    traceparent && sampling?.followsParent
      ? isSampled(traceparent)
      : Math.random() < (sampling?.ratio ?? 0);
  if (!isChosen) {
    const ids = traceparent?.slice(3, 52) ?? `${randomHex(32)}-${randomHex(16)}`;
    return unrecorded(`00-${ids}-00`, tracestate);
  }
  const attributes = { ...toolAttributes(door === 'mcp'), 'toolgate.door': door };
  return record('tools/call', { kind: SpanKind.SERVER, attributes }, { traceparent, tracestate });
}

/** A service's work on one call. Its parent is the call's own, whatever shared the message. */
export function startProcessing(reader: CallReader, event: string, call: CallKey): CallSpan {
  if (!isTraced(call)) return unrecorded(call.traceparent, call.tracestate);
  const attributes = {
    ...messagingAttributes('process', call.id),
    'messaging.consumer.group.name': reader,
    'toolgate.event': event,
  };
  return record(`process ${DESTINATION}`, { kind: SpanKind.CONSUMER, attributes }, call);
}

export function startToolCall(tool: string, isMcp: boolean, call: CallKey): CallSpan {
  if (!isTraced(call)) return unrecorded(call.traceparent, call.tracestate);
  const attributes = { ...toolAttributes(isMcp), 'gen_ai.tool.name': tool };
  const name = `${isMcp ? 'tools/call' : 'execute_tool'} ${tool}`;
  return record(name, { kind: SpanKind.CLIENT, attributes }, call);
}

/** An approval may come days later, so the run is a trace of its own, linked to the request. */
export function startApprovedRun(call: CallKey): CallSpan {
  const context = isTraced(call) ? trace.getSpanContext(contextOf(call)) : undefined;
  if (context === undefined) return unrecorded(call.traceparent, call.tracestate);
  const attributes = messagingAttributes('send', call.id);
  const options = { kind: SpanKind.PRODUCER, attributes, links: [{ context }] };
  return record(`send ${DESTINATION}`, options, {});
}
