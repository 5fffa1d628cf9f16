import { z } from 'zod';

interface CatalogueEntry {
  status: number;
  why: string;
  next_step: string;
}

const entry = (status: number, why: string, nextStep: string): CatalogueEntry => ({
  status,
  why,
  next_step: nextStep,
});

/** Every way that Toolgate says no, with its HTTP status. REST, MCP and the docs all read this. */
export const ERRORS = {
  // The decision refuses a call.
  agent_off: entry(403, 'This agent is switched off.', 'Ask an owner or admin to switch it on.'),
  unknown_tool: entry(
    404,
    'No tool of this name is on the whitelist.',
    'List your tools and use one of those names, or ask an owner or admin to turn the tool on.',
  ),
  tool_held: entry(
    403,
    'The tool’s definition is new or changed, and no owner has reviewed it.',
    'Ask an owner to review and accept the tool.',
  ),
  not_available: entry(
    403,
    'This tool is not available yet.',
    'Do without it, or ask an owner when it will be available.',
  ),
  out_of_scope: entry(
    403,
    'This agent is outside the tool’s scope.',
    'Use one of your own tools, or ask an owner or admin for access.',
  ),
  blocked: entry(403, 'This tool is blocked.', 'Tell your person. Do not try another way round.'),
  connection_down: entry(
    503,
    'The connection to this service is not working.',
    'Try again later. If it lasts, ask an owner or admin to look at the connection.',
  ),
  connection_paused: entry(
    503,
    'The connection is paused after three failures in a row.',
    'Try again when the pause ends, or ask an owner or admin to resume it.',
  ),
  sign_in_needed: entry(
    403,
    'This connection has no sign-in that the call could use.',
    'Ask your person to sign in to the connection, then call again.',
  ),
  invalid_arguments: entry(
    422,
    'The arguments do not fit the tool’s input schema.',
    'Correct the arguments and call again.',
  ),
  personal_data: entry(
    403,
    'The arguments hold an e-mail address or phone number, which this connection may not receive.',
    'Leave it out and call again, or ask an owner to allow personal data for this connection.',
  ),
  email_paused: entry(
    403,
    'This kind of e-mail is paused.',
    'Do not send it another way. Ask an owner or admin to lift the pause.',
  ),
  rate_limited: entry(429, 'A rate limit is reached.', 'Wait, then call again.'),
  price_over_cap: entry(
    402,
    'The call could cost more than the cap for one call.',
    'Ask for less, or ask an owner to raise the cap.',
  ),
  price_unknown: entry(
    402,
    'The call’s price has no upper bound.',
    'Limit the results, or ask an owner to give the endpoint a bound.',
  ),
  out_of_credits: entry(
    402,
    'The workspace’s credits do not cover this call.',
    'Ask an owner to grant credits.',
  ),
  budget_reached: entry(
    402,
    'This month’s budget does not cover this call.',
    'Wait for next month, or ask an owner to raise the budget.',
  ),
  quote_expired: entry(
    409,
    'The price that was approved no longer holds.',
    'Nothing was spent. Call again if it is still needed, so that a person sees the new price.',
  ),
  endpoint_paused: entry(403, 'This paid endpoint is paused.', 'Ask an owner to resume it.'),
  approval_void: entry(
    409,
    'The approval no longer holds for this call.',
    'Call again if it is still needed, so that a person can look at it anew.',
  ),
  too_many_proposals: entry(
    429,
    'This agent has as many calls waiting for approval as it may have.',
    'Wait for answers, or withdraw a proposal, then call again.',
  ),

  // A call ends without success.
  declined: entry(403, 'A person declined this call.', 'Tell your person. Do not call again.'),
  lapsed: entry(
    403,
    'Nobody answered in time, which counts as declined.',
    'Call again if it is still needed, and tell the approver that it is waiting.',
  ),
  withdrawn: entry(403, 'The agent withdrew this call.', 'Call again if it is still needed.'),
  cancelled: entry(409, 'The agent cancelled this call.', 'Call again if it is still needed.'),
  key_revoked: entry(
    403,
    'The key that made this call was revoked.',
    'Ask an owner or admin for a new key, and call again if it is still needed.',
  ),
  approval_needed: entry(
    409,
    'The settings changed while this call was queued, and it now needs a person’s approval.',
    'Call again if it is still needed, so that a person can approve it.',
  ),
  expired: entry(
    504,
    'The call’s deadline passed before it could be sent.',
    'Call again if it is still needed.',
  ),
  connection_busy: entry(
    503,
    'Too many calls are queued for this connection.',
    'Wait a moment, then call again.',
  ),
  tool_error: entry(
    200,
    'The tool answered with an error.',
    'Read the tool’s result, and correct the call if it says how.',
  ),
  upstream_rejected: entry(
    502,
    'The service turned the request down.',
    'Correct the call if the service says how, or tell an owner or admin.',
  ),
  upstream_error: entry(
    502,
    'The service began the call and answered with an error.',
    'Check in the service whether any of it took effect before you call again.',
  ),
  upstream_failed: entry(502, 'The service gave no usable answer.', 'Try again later.'),
  upstream_timeout: entry(504, 'The service did not answer in time.', 'Try again later.'),
  result_too_large: entry(
    502,
    'The tool’s result is larger than Toolgate passes on.',
    'Ask the tool for less at a time.',
  ),
  outcome_unknown: entry(
    502,
    'The change may have been sent, and no answer came. Toolgate will not send it again.',
    'Check in the service whether it happened before you call again.',
  ),

  // A request is wrong, or cannot be served.
  malformed_json: entry(400, 'The body is not valid JSON.', 'Send one JSON object, in UTF-8.'),
  invalid_request: entry(
    400,
    'The request is not valid.',
    'Correct it and send it again. /openapi.json describes each route.',
  ),
  too_deep: entry(400, 'The body is nested more than 64 levels deep.', 'Send a flatter body.'),
  too_large: entry(413, 'The body is larger than 4 MiB.', 'Send less in one request.'),
  unauthenticated: entry(
    401,
    'The key or token is missing, unknown, revoked or expired.',
    'Send "Authorization: Bearer <key or token>", or ask an owner or admin for a new one.',
  ),
  sign_in_failed: entry(
    401,
    'The e-mail address or the password is wrong.',
    'Try again, or reset your password.',
  ),
  link_invalid: entry(
    410,
    'This link has expired, was already used, or is incomplete.',
    'Ask for a reset by e-mail, or ask an owner for a new link.',
  ),
  forbidden: entry(403, 'This credential may not do that.', 'Ask someone whose role allows it.'),
  not_found: entry(404, 'There is no such thing here.', 'Check the path and the id.'),
  conflict: entry(
    409,
    'That clashes with the present state.',
    'Read the present state, then try again.',
  ),
  changed_meanwhile: entry(
    412,
    'This setting has changed since you read it. Nothing was saved.',
    'Read it again, and send your change with its new version.',
  ),
  already_answered: entry(
    409,
    'This proposal was already answered, or has lapsed.',
    'Read the proposal to see how it ended.',
  ),
  idempotency_conflict: entry(
    409,
    'This idempotency key was used for a different call, or for a person with another of the agent’s keys.',
    'Use a new idempotency key for each distinct call. Retry a call only with the agent’s key that made it, since it may have run.',
  ),
  unavailable: entry(503, 'A part of Toolgate is not answering.', 'Try again shortly.'),
  internal: entry(
    500,
    'Toolgate met a fault of its own.',
    'Try again. If it lasts, give the operator the time of this request.',
  ),
} satisfies Record<string, CatalogueEntry>;

export type ErrorCode = keyof typeof ERRORS;

// Marked as pure, so that a browser can load `ToolgateError` without zod.
export const ErrorCode = /* @__PURE__ */ (() => z.enum(Object.keys(ERRORS) as [ErrorCode]))();

export const Problem = /* @__PURE__ */ (() =>
  z
    .object({
      code: ErrorCode,
      why: z.string(),
      next_step: z.string(),
      retry_after_seconds: z.int().optional(),
      fields: z.array(z.string()).optional().describe('Paths of the arguments at fault.'),
    })
    .meta({ id: 'Problem' }))();
export type Problem = z.infer<typeof Problem>;

export type ProblemDetails = Partial<Omit<Problem, 'code'>>;

/** Texts may quote a tool's server, and many of them share one bus message. */
const MAX_WHY_LENGTH = 1000;

export function problem(code: ErrorCode, details: ProblemDetails = {}): Problem {
  const { why = ERRORS[code].why, next_step = ERRORS[code].next_step, ...rest } = details;
  return { code, why: why.slice(0, MAX_WHY_LENGTH), next_step, ...rest };
}

/** A problem that is thrown, to reach the caller as `error`. */
export class ToolgateError extends Error {
  readonly problem: Problem;

  constructor(code: ErrorCode, details?: ProblemDetails) {
    const described = problem(code, details);
    super(described.why);
    this.name = 'ToolgateError';
    this.problem = described;
  }
}

/** Returns what was looked up, or tells the caller that `what` does not exist. */
export function found<Value>(value: Value | null | undefined, what: string): Value {
  if (value === undefined || value === null) {
    throw new ToolgateError('not_found', { why: `There is no ${what}.` });
  }
  return value;
}

/** Parses what a caller sent, or says what is wrong with each field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw new ToolgateError('invalid_request', { why: `${faults.join('; ')}.` });
}
