import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { CLIENT_CAPABILITIES_META_KEY, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { timeOfId } from '@toolgate/bus';
import { hasEnded } from '@toolgate/contracts/calls';
import { problem } from '@toolgate/contracts/errors';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { Id, SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { CallReply } from '../calls/call-reply';
import { stopCall } from '../calls/cancel';
import type { CallBroker } from '../calls/broker';
import { tolerate } from '../tolerate';
import type { ModernRequest } from './plain-call';
import { asRpcError, sendError, sendResult } from './rpc';
import { toToolResult } from './tool-result';

const TASKS = 'io.modelcontextprotocol/tasks';
const HEADER_MISMATCH = -32020;
const MISSING_CAPABILITY = -32021;

export const TASK_CAPABILITIES = { extensions: { [TASKS]: {} } };
export const TASK_METHODS = ['tasks/get', 'tasks/update', 'tasks/cancel'];

/** A call that takes longer is answered with a task. */
export const TASK_AFTER_MS = SECOND_MS;

export function declaresTasks(meta: JsonObject | undefined): boolean {
  const capabilities = meta?.[CLIENT_CAPABILITIES_META_KEY];
  const extensions = isJsonObject(capabilities) ? capabilities.extensions : undefined;
  return isJsonObject(extensions) && TASKS in extensions;
}

function statusOf({ status, error }: CallReply['call']): string {
  if (!hasEnded(status)) return 'working';
  return error?.code === 'cancelled' || error?.code === 'withdrawn' ? 'cancelled' : 'completed';
}

/** A task is just its call, so it lasts as long as the activity log keeps that. */
export function toTask({ call }: CallReply): JsonObject {
  const approval = call.status === 'awaiting_approval' ? call.approval : undefined;
  return {
    taskId: call.id,
    status: statusOf(call),
    statusMessage:
      approval &&
      `Nothing ran yet. ${approval.why} A person can answer at ${approval.url} until ${approval.expires_at}.`,
    createdAt: new Date(timeOfId(call.id)).toISOString(),
    // An agent's view of a call has no times, so this is when the call was last read.
    lastUpdatedAt: new Date().toISOString(),
    ttlMs: null,
    pollIntervalMs: approval ? 2 * SECOND_MS : SECOND_MS / 2,
    _meta: { 'toolgate/call': call },
  };
}

/** The tasks extension. It goes around the SDK, which would round the numbers of a result. */
export class McpTasks {
  constructor(
    private readonly context: ServiceContext,
    private readonly broker: CallBroker,
  ) {}

  async serve(
    caller: Caller,
    { id, method, params }: ModernRequest,
    headers: IncomingHttpHeaders,
    response: ServerResponse,
  ): Promise<void> {
    if (!declaresTasks(params._meta)) {
      const message = `${method} needs a request that declares the extension ${TASKS}.`;
      const data = { requiredCapabilities: TASK_CAPABILITIES };
      return sendError(response, 400, id, { code: MISSING_CAPABILITY, message, data });
    }
    if (headers['mcp-name'] !== params.taskId) {
      const message = 'The Mcp-Name header must hold the taskId.';
      return sendError(response, 400, id, { code: HEADER_MISMATCH, message });
    }
    const { data: taskId } = Id.safeParse(params.taskId);
    const result =
      taskId && (await this.answer(caller, method, taskId).catch(tolerate('not_found')));
    if (result) return sendResult(response, id, { resultType: 'complete', ...result });
    const unknown = problem('not_found', {
      why: 'This agent has no such task.',
      next_step: 'Use the taskId that tools/call gave.',
    });
    sendError(response, 200, id, asRpcError(ProtocolErrorCode.InvalidParams, unknown));
  }

  private async answer(caller: Caller, method: string, id: string): Promise<JsonObject> {
    if (method === 'tasks/cancel') {
      await stopCall(this.context, this.broker, caller, id);
      return {};
    }
    const reply = await this.broker.read(caller, { id, wait: 0 });
    // No task asks for input, and answers that were not asked for are to be ignored.
    if (method === 'tasks/update') return {};
    const task = toTask(reply);
    if (task.status !== 'completed') return task;
    return { ...task, result: { ...toToolResult(reply), resultType: 'complete' } };
  }
}
