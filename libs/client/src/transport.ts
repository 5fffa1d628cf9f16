import { ToolgateError, type Problem } from '@toolgate/contracts/errors';
import type { FeedMessage, FeedRequest } from '@toolgate/contracts/gateway';
import { isJsonObject, parseExact, type JsonObject } from '@toolgate/contracts/json';
import type { Route } from '@toolgate/contracts/operation';
import { SECOND_MS } from '@toolgate/contracts/primitives';

/** As much of an operation as it takes to send it. */
export interface Endpoint {
  name: string;
  route: Pick<Route, 'method' | 'path'>;
  timeoutMs?: number;
  /** Its reply is a file, not JSON. */
  isDownload?: boolean;
}

export interface Request {
  endpoint: Endpoint;
  input: JsonObject;
  headers: Record<string, string>;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  body: JsonObject;
  /** Of the setting that was read or written. */
  version?: string;
}

export interface Transport {
  send(request: Request): Promise<Reply>;
  /** Hands over a feed's messages, and settles when the feed is over or `signal` aborts. */
  follow(
    wishes: FeedRequest,
    take: (message: FeedMessage) => void,
    signal: AbortSignal,
  ): Promise<void>;
  close(): Promise<void>;
}

/** The request never left, so it can be sent again whatever it does. */
export class NotSentError extends ToolgateError {
  constructor(why: string) {
    super('unavailable', {
      why: `${why} Nothing was sent.`,
      next_step: 'Check the address, and that Toolgate is running.',
    });
  }
}

export function unanswered(where: string, cause: string): ToolgateError {
  return new ToolgateError('unavailable', {
    why: `No answer came from Toolgate ${where} (${cause}).`,
    next_step: 'Check whether the request took effect before you send it again.',
  });
}

/** Added to an operation's own time, so that the server's account of a delay comes first. */
const PATIENCE_MS = 30 * SECOND_MS;

export function patienceFor({ timeoutMs = 0 }: Endpoint): number {
  return timeoutMs + PATIENCE_MS;
}

export function objectIn(text: string): JsonObject | undefined {
  try {
    const value = parseExact(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function errorIn(body: JsonObject | undefined): ToolgateError | undefined {
  const error = body?.error as Problem | undefined;
  if (!error?.code || !error.why || !error.next_step) return undefined;
  return new ToolgateError(error.code, error);
}
