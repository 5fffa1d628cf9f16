import { z } from 'zod';
import { Actor, KeyOrigin } from '../primitives/callers';
import { Cost, Micros } from '../primitives/money';
import { WorkerGroup } from '../primitives/services';
import { Permission, Risk } from '../primitives/tools';
import { Problem } from '../errors/errors';
import { FinalStatus, Source } from './call';

/** Milliseconds since the epoch. */
const Instant = z.number();

/** Stands for the gateway of a call that no gateway is holding a reply for. */
export const NO_GATEWAY = '-';

export const Door = z.enum(['rest', 'mcp', 'bus', 'workflow']);
export type Door = z.infer<typeof Door>;

/** The step that a call is, and what started its run: a trigger's event, or a person. */
export const StartedBy = z.object({
  trigger: z.string().optional(),
  event: z.string().optional(),
  person: z.string().optional(),
  workflow: z.string(),
  run: z.string(),
  step: z.string(),
});

/** A person's answer to a proposal. */
const Answer = z.object({ by: z.string(), at: Instant, reason: z.string().optional() });
export type Answer = z.infer<typeof Answer>;

/** Who approved a call, and exactly what: it runs only while all of this still holds. */
export const ApprovalProof = Answer.extend({
  approval_id: z.string(),
  fingerprint: z.string(),
  revision: z.string(),
  arguments_digest: z.string(),
  edited: z.boolean(),
  /** Set if its call was cancelled while it waited for a decision. */
  cancelled: z.literal(true).optional(),
});
export type ApprovalProof = z.infer<typeof ApprovalProof>;

/** Enough to find a call, and whoever waits for it. */
const CallKey = z.object({
  id: z.string(),
  workspace: z.string(),
  gateway: z.string(),
  traceparent: z.string(),
  tracestate: z.string().optional(),
});
export type CallKey = z.infer<typeof CallKey>;

/** What the activity log keeps of a request. People are shown those that `Activity` lists too. */
export const LoggedFields = z.object({
  agent: z.string(),
  person: z.string().optional(),
  /** Only on a call that is made for a person. */
  key_origin: KeyOrigin.optional(),
  tool: z.string(),
  door: Door,
  started_by: StartedBy.optional(),
  /** How long its caller waits for the outcome, if not `MAX_WAIT_SECONDS`. */
  hold_ms: z.number().optional(),
});
export type LoggedFields = z.infer<typeof LoggedFields>;

export const CallHeader = CallKey.extend({
  ...LoggedFields.shape,
  /** Of the agent's key. A connected app's call and a workflow's step have none. */
  key_id: z.string().optional(),
  received_at: Instant,
  /** Whoever acts on the call must have seen the changes of settings up to this one. */
  settings_sequence: z.number(),
  approved: ApprovalProof.optional(),
  wants_progress: z.literal(true).optional(),
});
export type CallHeader = z.infer<typeof CallHeader>;

export function keyOf({ id, workspace, gateway, traceparent, tracestate }: CallKey): CallKey {
  return { id, workspace, gateway, traceparent, tracestate };
}

/** The tool, exactly as it was judged. */
const Target = Source.extend({
  upstream_name: z.string(),
  fingerprint: z.string(),
  permission: Permission,
  worker_group: WorkerGroup,
});
export type Target = z.infer<typeof Target>;

/** Billing adds it to policy's decision on a paid call, which nobody else acts on before that. */
const Quoted = Micros.optional();

const Run = z.object({
  verdict: z.literal('run'),
  target: Target,
  deadline: Instant,
  /** The last change of settings that policy had seen. After a later one, it is asked again. */
  settings_sequence: z.number().optional(),
  quoted_micros: Quoted,
});
export type Run = z.infer<typeof Run>;

const Wait = z.object({
  verdict: z.literal('wait'),
  target: Target,
  /** The connection's, which stands for its address and credentials. */
  revision: z.string(),
  risks: z.array(Risk),
  why: z.string(),
  approvers: z.array(z.string()).optional(),
  expires_at: Instant,
  quoted_micros: Quoted,
});
export type Wait = z.infer<typeof Wait>;

const Refuse = z.object({
  verdict: z.literal('refuse'),
  error: Problem,
  connection: z.string().optional(),
});

const Decision = z.discriminatedUnion('verdict', [Run, Wait, Refuse]);
export type Decision = z.infer<typeof Decision>;

export function statusOfRefusal({ code }: Problem): FinalStatus {
  return code === 'expired' ? 'expired' : 'refused';
}

/** From a gateway, or from approval once a person has approved it. Its body is the arguments. */
const Requested = z.object({ type: z.literal('requested'), call: CallHeader });
export type Requested = z.infer<typeof Requested>;

/** From policy. Its body is the arguments, unless they hold personal data that was refused. */
const Decided = z.object({
  type: z.literal('decided'),
  call: CallHeader,
  at: Instant,
  decision: Decision,
});
export type Decided = z.infer<typeof Decided>;

/** From approval: the proposal is stored, and people can answer it. */
const Proposed = z.object({
  type: z.literal('proposed'),
  call: CallKey,
  at: Instant,
  approval: z.object({ id: z.string(), expires_at: Instant, why: z.string() }),
  cost: Cost.optional(),
});
export type Proposed = z.infer<typeof Proposed>;

/** From approval: the call is an identical retry of the call `into`, and shares its outcome. */
const Joined = z.object({
  type: z.literal('joined'),
  call: CallKey,
  at: Instant,
  into: z.string(),
});
export type Joined = z.infer<typeof Joined>;

/** From connector, billing or approval. Its body is the tool's result, if there is one. The first stands. */
const Finished = z.object({
  type: z.literal('finished'),
  call: CallKey,
  at: Instant,
  status: FinalStatus,
  error: Problem.optional(),
  source: Source.optional(),
  sent_at: Instant.optional(),
  /** It is the first call in a session that replaces one which its caller had. */
  session_restarted: z.literal(true).optional(),
  cost: Cost.optional(),
  /** Set when a person declined. */
  answer: Answer.optional(),
  /** Set when the call has a proposal, which then learns of its end. */
  approval_id: z.string().optional(),
});
export type Finished = z.infer<typeof Finished>;

/** From connector: how a paid call ended. Billing settles it, and then publishes `finished`. */
const Reported = Finished.omit({ cost: true, answer: true }).extend({
  type: z.literal('reported'),
  /** While it is unknown the reservation stays, and another report follows. */
  charged_micros: Micros.optional(),
});
export type Reported = z.infer<typeof Reported>;

/** Something for the audit log other than a call. Its body is `{before?, after?}`. */
const Noted = z.object({
  type: z.literal('noted'),
  id: z.string(),
  workspace: z.string(),
  at: Instant,
  actor: Actor,
  action: z.string(),
  target: z.string(),
  /** Set when the workspace's owners are to be told. */
  notice: z.object({ title: z.string(), text: z.string() }).optional(),
});
export type Noted = z.infer<typeof Noted>;

export const CallEvent = z.discriminatedUnion('type', [
  Requested,
  Decided,
  Proposed,
  Joined,
  Finished,
  Reported,
  Noted,
]);
export type CallEvent = z.infer<typeof CallEvent>;
