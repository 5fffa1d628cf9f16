import { isJsonObject } from '@toolgate/contracts/json';
import { MAX_RESULT_BYTES, MIB, type HttpRefusal, type UpstreamAnswer } from './upstream';

export type Failure = Exclude<UpstreamAnswer, { kind: 'result' }>;

/** Parse error, invalid request, no such method, invalid params, header mismatch, bad version. */
const NOT_RUN_CODES = new Set<unknown>([-32700, -32600, -32601, -32602, -32020, -32022]);

/** Missing client capability and URL elicitation: a tool raises them partway through its work. */
const NEEDS_INPUT_CODES = new Set<unknown>([-32021, -32042]);

const INTERNAL_ERROR_CODE = -32603;

/** The official SDKs also say "invalid params" of a tool that ran and returned a faulty result. */
const FAULTY_RESULT =
  /Invalid (tools\/call|task creation) result|Output validation error|structured content/i;

export const NEEDS_INPUT =
  'The tool stopped to ask its caller for more input, which Toolgate cannot give.';

export const TOO_DEEP = 'The answer is nested too deeply to read.';

export function lost(detail: string): Failure {
  return { kind: 'lost', cause: 'broken', detail };
}

export function errored(detail: string): Failure {
  return { kind: 'errored', detail };
}

export function notSent(detail: string): Failure {
  return { kind: 'not_sent', detail };
}

export function tooLarge(maxBytes = MAX_RESULT_BYTES): Failure {
  const detail = `The answer is larger than ${maxBytes / MIB} MiB. Ask for less at a time.`;
  return { kind: 'lost', cause: 'too_large', detail };
}

/** Whether a JSON-RPC error shows that the tool was started, whatever HTTP status carried it. */
export function showsToolStarted(error: unknown): boolean {
  if (!isJsonObject(error)) return false;
  const { code, message } = error;
  if (code === INTERNAL_ERROR_CODE || NEEDS_INPUT_CODES.has(code)) return true;
  return typeof message === 'string' && FAULTY_RESULT.test(message);
}

export function failureOfRpcError(error: unknown): Failure {
  const { code, message } = isJsonObject(error) ? error : { code: undefined, message: error };
  const name = typeof code === 'number' ? `error ${code}` : 'an error';
  const detail = `The server answered with ${name}${typeof message === 'string' ? `: ${message}` : '.'}`;
  if (NEEDS_INPUT_CODES.has(code)) return errored(`${NEEDS_INPUT} ${detail}`);
  if (NOT_RUN_CODES.has(code) && !showsToolStarted(error)) return { kind: 'rejected', detail };
  return errored(detail);
}

/** What an HTTP server said to the request that this error came of, if it came of one. */
export function refusalIn(error: unknown): HttpRefusal {
  const { httpStatus, retryAfterMs } = (error as { failure?: HttpRefusal }).failure ?? {};
  return { httpStatus, retryAfterMs };
}

/** The error in other words, and without its cause, which may hold a secret. */
export function reworded(error: unknown, message: string): Error {
  return Object.assign(new Error(message), { failure: refusalIn(error) });
}

export function messageOf(error: unknown): string {
  return (error as Error).message;
}
