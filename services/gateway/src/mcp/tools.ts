import type { IncomingHttpHeaders } from 'node:http';
import { problemOf } from '@toolgate/bus';
import { CORE_TOOLS, type CoreTool } from '@toolgate/contracts/api';
import { withdrawCall } from '@toolgate/contracts/approval';
import { Call } from '@toolgate/contracts/calls';
import { parseInput } from '@toolgate/contracts/errors';
import { GuidePage } from '@toolgate/contracts/guide-generator';
import {
  asJsonObject,
  parseRounded,
  stringifyExact,
  type JsonObject,
} from '@toolgate/contracts/json';
import type { Operation } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { writeOnce, type CallReply } from '../calls/call-reply';
import { CompiledCallRequest } from '../calls/call-request';
import type { CallBroker, Following } from '../calls/broker';
import { problemResult, toToolResult } from './tool-result';

export interface ToolCall {
  name: string;
  arguments?: JsonObject;
  _meta?: JsonObject;
}

const CORE_OPERATIONS = new Map(
  Object.entries<CoreTool>(CORE_TOOLS).map(([name, { operation }]) => [name, operation]),
);

/** The call that `core_tool_call` stands for, which then goes the way of any other. */
function callWithin({ arguments: given, _meta }: ToolCall): ToolCall {
  const { tool, arguments: args, on_behalf_of } = parseInput(CompiledCallRequest, given ?? {});
  const named = on_behalf_of === undefined ? {} : { 'toolgate/on_behalf_of': on_behalf_of };
  return { name: tool, arguments: args, _meta: { ..._meta, ...named } };
}

/** The arguments of a `tools/call` message, unless its tool is Toolgate's own and reads them here. */
export function argumentsToPassOn(message: unknown): unknown {
  const { method, params } = asJsonObject(message);
  const { name, arguments: args } = asJsonObject(params);
  const isOwn = typeof name === 'string' && Object.hasOwn(CORE_TOOLS, name);
  return method === 'tools/call' && !isOwn ? args : undefined;
}

/** For the SDK, which cannot write exact numbers. */
export function asPlainJson<Value>(value: unknown): Value {
  return parseRounded(stringifyExact(value)) as Value;
}

/** What `tools/call` does, whichever way it arrives. */
export class McpTools {
  constructor(
    private readonly context: ServiceContext,
    private readonly broker: CallBroker,
  ) {}

  /** Never fails: a model can act on a tool result, and often never sees a protocol error. */
  async call(
    caller: Caller,
    call: ToolCall,
    headers: IncomingHttpHeaders,
    following?: Following,
  ): Promise<JsonObject> {
    try {
      if (call.name === 'core_tool_call') {
        return await this.call(caller, callWithin(call), headers, following);
      }
      const operation = CORE_OPERATIONS.get(call.name);
      if (operation) return await this.serveCore(operation, caller, call);
      return writeOnce(await this.route(caller, call, headers, following), toToolResult);
    } catch (err) {
      const problem = problemOf(err);
      if (problem.code === 'internal') this.context.log.error({ err }, 'An MCP call failed');
      return problemResult(problem);
    }
  }

  private async serveCore(
    operation: Operation,
    caller: Caller,
    call: ToolCall,
  ): Promise<JsonObject> {
    const output = await this.context.ask(operation, caller, call.arguments ?? {});
    if (operation.output === GuidePage) {
      return { content: [{ type: 'text', text: (output as GuidePage).markdown }] };
    }
    if (operation.output !== Call) {
      return {
        content: [{ type: 'text', text: stringifyExact(output) }],
        structuredContent: output,
      };
    }
    const { result, ...rest } = output as Call;
    return toToolResult({ call: rest, resultJson: result && stringifyExact(result) });
  }

  private route(
    caller: Caller,
    call: ToolCall,
    headers: IncomingHttpHeaders,
    following: Following | undefined,
  ): Promise<CallReply> {
    if (call.name === 'core_call_wait') {
      const { call_id, seconds } = parseInput(
        CORE_TOOLS.core_call_wait.input,
        call.arguments ?? {},
      );
      return this.broker.read(caller, { id: call_id, wait: seconds });
    }
    if (call.name === 'core_call_withdraw') return this.withdraw(caller, call);

    const request = parseInput(CompiledCallRequest, {
      tool: call.name,
      arguments: call.arguments,
      on_behalf_of: call._meta?.['toolgate/on_behalf_of'] ?? headers['toolgate-on-behalf-of'],
    });
    return this.broker.submit(caller, request, {
      door: 'mcp',
      following,
      idempotencyKey: call._meta?.['toolgate/idempotency_key'],
      traceparent: call._meta?.traceparent ?? headers.traceparent,
      tracestate: call._meta?.traceparent ? call._meta.tracestate : headers.tracestate,
    });
  }

  private async withdraw(caller: Caller, call: ToolCall): Promise<CallReply> {
    const { call_id } = parseInput(CORE_TOOLS.core_call_withdraw.input, call.arguments ?? {});
    await this.context.ask(withdrawCall, caller, { id: call_id });
    return this.broker.read(caller, { id: call_id, wait: 0 });
  }
}
