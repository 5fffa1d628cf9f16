import {
  failureOfConnection,
  lost,
  tooLarge,
  wholeBody,
  type BodyReader,
  type Failure,
  type ResponseHeaders,
} from '../../../adapter';
import { MAX_MESSAGE_BYTES } from '../limits';
import type { Outgoing, WireListener } from '../wire';
import { carriesMessage, errorBody, eventStream, isEventStream, isSuccess } from './bodies';

/** A stream that ends soon after its reply leaves a connection that can be used again. */
const LINGER_MS = 1000;

const DEFAULT_RESUME_PAUSE_MS = 250;
const MAX_RESUME_PAUSE_MS = 60_000;

/** Where to pick up a stream that ended before its reply. */
export interface Bookmark {
  eventId?: string;
  pauseMs?: number;
}

export interface ReplyContext {
  url: URL;
  message: Outgoing;
  listener: WireListener;
  /** The server answered with an error status. */
  refused(failure: Failure): void;
  /** Absent where the protocol has no resumption. */
  resume?(eventId: string, pauseMs: number): void;
  bookmark: Bookmark;
}

/** Reads the response that should hold a message's reply, as JSON or as a stream of events. */
export function replyReader(
  status: number,
  headers: ResponseHeaders,
  context: ReplyContext,
): BodyReader {
  const { message, listener } = context;
  if (!isSuccess(status)) {
    return errorBody(status, headers, (failure) => {
      message.withdraw?.();
      context.refused(failure);
    });
  }
  if (message.draft.id === undefined) return acknowledgement(context);
  if (isEventStream(status, headers)) return replyStream(context);
  return wholeBody(
    MAX_MESSAGE_BYTES,
    (body, error) => {
      listener.received(body.toString());
      endUnanswered(context, error);
    },
    () => abandon(context, tooLarge()),
  );
}

/** For a response whose status says all there is to know. */
export function acknowledgement({
  message,
  listener,
}: Pick<ReplyContext, 'message' | 'listener'>): BodyReader {
  if (message.draft.id === undefined) listener.delivered(message);
  const linger = setTimeout(() => message.withdraw?.(), LINGER_MS).unref();
  return { feed: () => undefined, end: () => clearTimeout(linger) };
}

function replyStream(context: ReplyContext): BodyReader {
  const { message, listener, bookmark } = context;
  let linger: NodeJS.Timeout | undefined;
  return eventStream({
    event(event) {
      if (event.id) bookmark.eventId = event.id;
      if (carriesMessage(event)) listener.received(event.data);
      if (event.event === 'endpoint') {
        // Some servers of the 2024 transport open their stream whatever the method is.
        const detail = 'The server does not take requests at this address.';
        abandon(context, { kind: 'rejected', detail, httpStatus: 405 });
      }
      if (message.ended) linger ??= setTimeout(() => message.withdraw?.(), LINGER_MS).unref();
    },
    retry(pauseMs) {
      bookmark.pauseMs = Math.min(pauseMs, MAX_RESUME_PAUSE_MS);
    },
    oversized: () => abandon(context, tooLarge()),
    end(error) {
      clearTimeout(linger);
      const { eventId, pauseMs = DEFAULT_RESUME_PAUSE_MS } = bookmark;
      if (!message.ended && eventId && context.resume) context.resume(eventId, pauseMs);
      else endUnanswered(context, error);
    },
  });
}

function abandon({ message, listener }: ReplyContext, failure: Failure): void {
  listener.failed(message, failure);
  message.withdraw?.();
}

function endUnanswered({ url, message, listener }: ReplyContext, error: Error | undefined): void {
  if (message.ended) return;
  const failure = error
    ? failureOfConnection(url, error, true)
    : lost(`The response from ${url.host} held no MCP answer.`);
  listener.failed(message, failure);
}
