import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { ERRORS, type Problem } from '@toolgate/contracts/errors';
import { stringifyExact, stringifyInParts, type JsonObject } from '@toolgate/contracts/json';
import { EventStream } from '../feed/event-stream';
import { sendJson } from '../http/reply';

export type RequestId = string | number;

export function sendResult(response: ServerResponse, id: RequestId, result: JsonObject): void {
  const parts = stringifyInParts({ jsonrpc: '2.0', id, result });
  // A progress notification has already turned the response into an event stream.
  if (response.headersSent) response.end(`data: ${parts.join('')}\n\n`);
  else sendJson(response, 200, parts);
}

export function sendError(
  response: ServerResponse,
  status: number,
  id: RequestId | null,
  error: { code: number; message: string; data?: unknown },
): void {
  sendJson(response, status, JSON.stringify({ jsonrpc: '2.0', id, error }));
}

export function asRpcError(
  code: number,
  problem: Problem,
): { code: number; message: string; data: Problem } {
  return { code, message: `${problem.why} ${problem.next_step}`, data: problem };
}

/** For a request that was turned away before it could be served. */
export function sendProblem(
  response: ServerResponse,
  id: RequestId | null,
  problem: Problem,
): void {
  const { status } = ERRORS[problem.code];
  const general = status < 500 ? ProtocolErrorCode.InvalidRequest : ProtocolErrorCode.InternalError;
  const code = problem.code === 'malformed_json' ? ProtocolErrorCode.ParseError : general;
  sendError(response, status, id, asRpcError(code, problem));
}

export function acceptsStream({ accept }: IncomingHttpHeaders): boolean {
  return accept?.includes('text/event-stream') === true;
}

/** Sends notifications on a response, which becomes a stream with the first of them. */
export function notifier(response: ServerResponse): (method: string, params: JsonObject) => void {
  const stream = new EventStream(response);
  return (method, params) => stream.write(stringifyExact({ jsonrpc: '2.0', method, params }));
}
