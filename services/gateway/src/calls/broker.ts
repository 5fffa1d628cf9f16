import { setTimeout as sleep } from 'node:timers/promises';
import {
  ShortLivedMap,
  isTooLargeToInline,
  newId,
  problemOf,
  randomHex,
  startTrace,
  type CallItem,
} from '@toolgate/bus';
import { markCollected } from '@toolgate/contracts/approval';
import { readCall } from '@toolgate/contracts/audit';
import {
  hasEnded,
  mayCollect,
  type CallHeader,
  type CallRequest,
  type Door,
} from '@toolgate/contracts/calls';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import {
  MAX_WAIT_SECONDS,
  REQUEST_FRESH_MS,
  SECOND_MS,
  type Caller,
} from '@toolgate/contracts/primitives';
import { AGENTS, personOfCall, WORKSPACES } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { tolerate } from '../tolerate';
import type { Admission } from './admission';
import { replyTo, type CallReply } from './call-reply';
import { checkKey, useOf, type IdempotencyKeys } from './idempotency';
import { unconfirmedCallError, type SafeRetry } from './unconfirmed-call';

const HOLD_MS = MAX_WAIT_SECONDS * SECOND_MS;
const KEY_RETRY_MS = 50;

/** By then policy would refuse the first call as stale, so a retry may take its key over. */
const TAKE_OVER_AFTER_MS = REQUEST_FRESH_MS + 2 * SECOND_MS;

/** For a door that follows its call while it is open. */
export interface Following {
  wantsProgress: boolean;
  /** How long to wait for the outcome, if not as long as usual. */
  holdMs?: number;
  /** Told the call's id before the call is published. */
  onCallId(callId: string): void;
}

export interface Submission {
  following?: Following;
  door: Door;
  startedBy?: CallHeader['started_by'];
  idempotencyKey?: unknown;
  traceparent?: unknown;
  tracestate?: unknown;
}

/** Frees large arguments early, since a door keeps the parsed request until its call is answered. */
function freeArguments(args: JsonObject = {}): void {
  for (const name of Object.keys(args)) args[name] = undefined;
}

/** Takes calls from every door, puts them on the bus, and holds each until there is an answer. */
export class CallBroker {
  readonly gatewayId = randomHex(12);
  private readonly waiting = new ShortLivedMap<string, (item?: CallItem) => void>();

  constructor(
    private readonly context: ServiceContext,
    private readonly admission: Admission,
    private readonly keys: IdempotencyKeys,
  ) {}

  /** For each event that is addressed to this gateway. */
  deliver(item: CallItem): void {
    if (item.event.type !== 'noted') this.waiting.get(item.event.call.id)?.(item);
  }

  /** Answers every held call as still running. */
  releaseAll(): void {
    for (const release of this.waiting.values()) release();
  }

  /** Large arguments are taken out of `request`. */
  async submit(caller: Caller, request: CallRequest, submission: Submission): Promise<CallReply> {
    const { models } = this.context;
    const now = Date.now();
    const key =
      submission.idempotencyKey === undefined ? undefined : checkKey(submission.idempotencyKey);
    const argumentsJson = stringifyExact(request.arguments ?? {});
    const release = this.admission.admit(caller, now, argumentsJson.length, key !== undefined);

    const span = startTrace(submission);
    const { workspace, id: agent } = caller;
    const { following } = submission;
    const person = personOfCall(models.get(AGENTS, workspace, agent), request.on_behalf_of);
    const call: CallHeader = {
      id: newId('call'),
      workspace,
      gateway: this.gatewayId,
      traceparent: span.traceparent,
      tracestate: span.tracestate,
      agent,
      person,
      key_id: caller.key_id,
      key_origin: person === undefined ? undefined : caller.key_origin,
      tool: request.tool,
      door: submission.door,
      started_by: submission.startedBy,
      received_at: now,
      settings_sequence: models.sequence,
      wants_progress: following?.wantsProgress || undefined,
      hold_ms: following?.holdMs,
    };
    const holdMs = following?.holdMs ?? HOLD_MS;
    if (isTooLargeToInline(argumentsJson)) freeArguments(request.arguments);
    try {
      following?.onCallId(call.id);
    } catch (error) {
      return this.conclude(call, span, Promise.reject(error), release);
    }
    const replying =
      key === undefined
        ? this.publish(caller, call, argumentsJson, holdMs)
        : this.publishOnce(caller, call, argumentsJson, holdMs, key);
    return this.conclude(call, span, replying, release);
  }

  private async conclude(
    call: CallHeader,
    span: ReturnType<typeof startTrace>,
    replying: Promise<CallReply>,
    release: () => void,
  ): Promise<CallReply> {
    let reply: CallReply;
    try {
      reply = await replying;
    } catch (error) {
      span.end({ code: problemOf(error).code });
      throw error;
    } finally {
      release();
    }

    const { id, status, error } = reply.call;
    // A name that is not known to be a tool's is only text from the agent.
    const tool = status === 'succeeded' || reply.call.approval ? call.tool : undefined;
    span.end({ callId: id, tool, status, code: error?.code });
    this.context.log.debug(
      { call_id: id, traceparent: call.traceparent, status, code: error?.code },
      'Answered a call',
    );
    return reply;
  }

  /** One of the caller's calls, from the activity log. */
  async read(
    caller: Caller,
    lookup: { id: string; wait: number; stop_at_approval?: boolean },
  ): Promise<CallReply> {
    const { ask, log } = this.context;
    const { result, ...call } = await ask(readCall, caller, lookup);
    if (call.approval && hasEnded(call.status) && !call.withheld) {
      // If this fails, an identical call just gets the same outcome again, so the reply goes ahead.
      await ask(markCollected, caller, { id: call.approval.id }).catch((err: unknown) => {
        log.warn({ err, call_id: call.id }, 'An outcome could not be marked as collected');
      });
    }
    return { call, resultJson: result && stringifyExact(result) };
  }

  /** Returns without waiting, so that nothing here keeps the body while the call is open. */
  private async publish(
    caller: Caller,
    call: CallHeader,
    body: string,
    holdMs: number,
    hasKey: boolean = false,
  ): Promise<CallReply> {
    const held = this.hold(call, holdMs);
    const { calls } = this.context.bus;
    const request = { event: { type: 'requested', call }, body } as const;
    // A retry may take a key over on the strength of policy refusing a late request.
    const deciding = hasKey ? undefined : calls.decideHere(request);
    if (deciding) return this.awaitAnswer(caller, call, { held, storing: deciding }, 'at_once');
    const storing = calls.publish(request);
    return this.awaitAnswer(caller, call, { held, storing }, hasKey ? 'same_key' : 'after_looking');
  }

  private async awaitAnswer(
    caller: Caller,
    call: CallHeader,
    { held, storing }: { held: Promise<CallItem | undefined>; storing: Promise<void> },
    retry: SafeRetry,
  ): Promise<CallReply> {
    storing.catch((err: unknown) => {
      this.context.log.warn({ err, call_id: call.id }, 'A call’s storing was not confirmed');
      this.waiting.get(call.id)?.();
    });
    const answer = await held;
    if (answer === undefined) {
      // Only a stored call may be acknowledged as running.
      await storing.catch((cause: unknown) =>
        Promise.reject(unconfirmedCallError(cause, call.id, retry)),
      );
    }
    if (answer?.event.type === 'joined') return this.readHeld(caller, answer.event.into);
    return replyTo(call, answer, this.context);
  }

  private hold(call: CallHeader, holdMs: number): Promise<CallItem | undefined> {
    return new Promise((resolve) => {
      const release = (answer?: CallItem): void => {
        this.waiting.delete(call.id);
        clearTimeout(timer);
        resolve(answer);
      };
      const timer = setTimeout(release, holdMs);
      this.waiting.set(call.id, release);
    });
  }

  private readHeld(caller: Caller, id: string): Promise<CallReply> {
    return this.read(caller, { id, wait: MAX_WAIT_SECONDS, stop_at_approval: true });
  }

  private async publishOnce(
    caller: Caller,
    call: CallHeader,
    argumentsJson: string,
    holdMs: number,
    key: string,
  ): Promise<CallReply> {
    const workspace = found(
      this.context.models.get(WORKSPACES, call.workspace, call.workspace),
      'workspace',
    );
    for (let attempt = call; ; attempt = { ...call, received_at: Date.now() }) {
      const use = useOf({ key, since: caller.since }, attempt, argumentsJson, workspace);
      const first = await this.keys.take(use);
      if (first.call_id === call.id) {
        // Dated as its key is, so that it is stale for policy once a retry may take the key over.
        const dated = { ...call, received_at: first.received_at };
        return this.publish(caller, dated, argumentsJson, holdMs, true);
      }
      // One error for both, or a caller who may not see the first call could guess its arguments.
      if (first.request_digest !== use.request_digest || !mayCollect(caller, first))
        throw new ToolgateError('idempotency_conflict');

      const isAbandoned = Date.now() - first.received_at > TAKE_OVER_AFTER_MS;
      const reply = await this.readHeld(caller, first.call_id).catch(tolerate('not_found'));
      if (reply) return reply;
      if (isAbandoned) await this.keys.takeOver(first, use);
      else await sleep(KEY_RETRY_MS);
    }
  }
}
