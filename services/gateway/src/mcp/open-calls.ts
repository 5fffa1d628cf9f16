import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { ShortLivedMap, type Stop } from '@toolgate/bus';
import { hasEnded, progressTopic, type Progress } from '@toolgate/contracts/calls';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { abandonCall } from '../calls/cancel';
import type { CallBroker, Following } from '../calls/broker';
import type { PlainCall } from './plain-call';
import { acceptsStream, notifier, sendResult } from './rpc';
import { declaresTasks, TASK_AFTER_MS, toTask } from './tasks';
import { callOf, toToolResult } from './tool-result';
import type { McpTools } from './tools';

const SESSION_HEADER = 'mcp-session-id';
const CANCELLED_TOPIC = 'mcp-cancelled';
const MAX_KEY_LENGTH = 1000;

/** Clients that share a key number their requests alike, so only a session tells them apart. */
function keyOf(caller: Caller, headers: IncomingHttpHeaders, id: unknown): string | undefined {
  const session = headers[SESSION_HEADER];
  return session && `${caller.workspace} ${caller.id} ${String(session)} ${JSON.stringify(id)}`;
}

/** Serves `tools/call`, with what may happen while it is open: progress, cancellation, a task. */
export class OpenCalls {
  private readonly abandonByRequest = new ShortLivedMap<string, () => void>();

  constructor(
    private readonly context: ServiceContext,
    private readonly broker: CallBroker,
    private readonly tools: McpTools,
  ) {
    context.onStop(
      context.bus.listen<string>(CANCELLED_TOPIC, (key) => this.abandonByRequest.get(key)?.()),
    );
  }

  /**
   * Clients from before MCP 2026 cancel in a separate message, which may reach any replica. Their
   * session id only tells their requests apart: it is not stored, and is no credential.
   */
  noteCancellation(
    caller: Caller,
    body: unknown,
    headers: IncomingHttpHeaders,
    response: ServerResponse,
  ): void {
    if (!isJsonObject(body)) return;
    if (body.method === 'initialize') response.setHeader(SESSION_HEADER, randomUUID());
    if (body.method !== 'notifications/cancelled' || !isJsonObject(body.params)) return;
    const key = keyOf(caller, headers, body.params.requestId);
    if (key && key.length <= MAX_KEY_LENGTH) this.context.bus.broadcast(CANCELLED_TOPIC, key);
  }

  async serve(
    caller: Caller,
    { id, params, isModern }: PlainCall,
    headers: IncomingHttpHeaders,
    response: ServerResponse,
  ): Promise<void> {
    const { _meta } = params;
    const token = _meta?.progressToken;
    const wantsProgress = token !== undefined && acceptsStream(headers);
    const takesTask = isModern && declaresTasks(_meta);
    const key = isModern ? undefined : keyOf(caller, headers, id);
    // A client with an idempotency key may only have lost its connection, and be back for the call.
    const cancelsByHangingUp = isModern && _meta?.['toolgate/idempotency_key'] === undefined;
    let abandon: (() => void) | undefined;
    let stopProgress: Stop | undefined;

    const following: Following = {
      wantsProgress,
      holdMs: takesTask && !wantsProgress ? TASK_AFTER_MS : undefined,
      onCallId: (callId) => {
        abandon = () => abandonCall(this.context, caller, callId);
        if (key) this.abandonByRequest.set(key, abandon);
        if (cancelsByHangingUp) response.on('close', () => abandon?.());
        if (wantsProgress) stopProgress = this.relayProgress(callId, token, response);
      },
    };
    const result = await this.tools.call(caller, params, headers, following);
    const task = takesTask && abandon ? await this.taskFor(caller, result) : undefined;

    abandon = undefined;
    stopProgress?.();
    if (key) this.abandonByRequest.delete(key);
    if (isModern) result.resultType = 'complete';
    sendResult(response, id, task ?? result);
    // For the same reason as in `writeOnce`.
    result.content = undefined;
    result.structuredContent &&= undefined;
  }

  private relayProgress(callId: string, progressToken: unknown, response: ServerResponse): Stop {
    const notify = notifier(response);
    return this.context.bus.listen<Progress>(progressTopic(callId), (report) =>
      notify('notifications/progress', { progressToken, ...report }),
    );
  }

  /** Gives no task until the activity log has the call, so the plain result is sent instead. */
  private async taskFor(caller: Caller, result: JsonObject): Promise<JsonObject | undefined> {
    const call = callOf(result);
    if (call === undefined || hasEnded(call.status)) return undefined;
    const reply = await this.broker.read(caller, { id: call.id, wait: 0 }).catch(() => undefined);
    if (reply === undefined) return undefined;
    return hasEnded(reply.call.status)
      ? { ...toToolResult(reply), resultType: 'complete' }
      : { ...toTask(reply), resultType: 'task' };
  }
}
