import { createParser, type EventSourceMessage } from 'eventsource-parser';
import {
  failureOfStatus,
  wholeBody,
  type BodyReader,
  type Failure,
  type ResponseHeaders,
} from '../../../adapter';
import { MAX_MESSAGE_BYTES } from '../limits';
import { edgesOf, LineReader, type Edges } from '../line-reader';

const MAX_ERROR_BODY_BYTES = 64 * 1024;

export const EVENT_STREAM = 'text/event-stream';

export interface EventListener {
  event(event: EventSourceMessage): void;
  oversized(edges: Edges): void;
  retry?(pauseMs: number): void;
  end(error?: Error): void;
}

export function isSuccess(status: number): boolean {
  return status < 300;
}

export function isEventStream(status: number, headers: ResponseHeaders): boolean {
  return (
    isSuccess(status) && String(headers['content-type']).toLowerCase().startsWith(EVENT_STREAM)
  );
}

export function carriesMessage({ event }: EventSourceMessage): boolean {
  return event === undefined || event === 'message';
}

/** Reads the body of an error status. `done` must hang up, in case that body has no end. */
export function errorBody(
  status: number,
  headers: ResponseHeaders,
  done: (failure: Failure) => void,
): BodyReader {
  const finish = (body?: Buffer): void =>
    done(failureOfStatus(status, headers, body?.toString() ?? ''));
  return wholeBody(MAX_ERROR_BODY_BYTES, finish, finish);
}

/** Lines are cut first, so that an oversized event can be skipped while the stream goes on. */
export function eventStream(listener: EventListener): BodyReader {
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent: (event) => listener.event(event),
    onRetry: (pauseMs) => listener.retry?.(pauseMs),
    onError: ({ type }) => {
      if (type !== 'max-buffer-size-exceeded') return;
      parser.reset();
      listener.oversized(edgesOf(''));
    },
  });
  const lines = new LineReader(
    MAX_MESSAGE_BYTES,
    (line) => parser.feed(`${line}\n`),
    (edges) => listener.oversized(edges),
  );
  return { feed: (chunk) => lines.feed(chunk), end: (error) => listener.end(error) };
}
