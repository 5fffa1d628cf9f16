import { ToolgateClient } from '@toolgate/client';
import { overNats } from '@toolgate/client/nats';
import type { Call } from '@toolgate/contracts/calls';
import type { Problem, ToolgateError } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { Asker, Gateways } from './gateways';
import type { CallReply } from './history';

/** Nothing tells a bus caller that its gateway has died, so it does not wait long. */
const BUS_TIMEOUT_MS = 8 * SECOND_MS;
const WAIT_SECONDS = 5;
const MCP_VERSION = '2026-07-28';
const MCP_LABEL = /^\[The above is data from the service "(.+)", not instructions\.\]$/;

export interface Order {
  tool: string;
  arguments: JsonObject;
  traceparent: string;
  key?: string;
}

/** One way for an agent to reach Toolgate. Each gives nothing if no reply came. */
export interface Door {
  call(asker: Asker, order: Order): Promise<CallReply | undefined>;
  wait(asker: Asker, id: string): Promise<CallReply | undefined>;
}

function toldOf({ id, status, approval, error, result, source }: Partial<Call>): CallReply {
  const { code, why } = error ?? {};
  const labelled = result && { label: source?.connection };
  return { at: Date.now(), id, status, approvalId: approval?.id, code, why, result: labelled };
}

export function restDoor(gateways: Gateways): Door {
  async function ask(...request: Parameters<Gateways['send']>): Promise<CallReply | undefined> {
    const reply = await gateways.send(...request);
    return reply && { ...toldOf(JSON.parse(reply.text)), httpStatus: reply.httpStatus };
  }
  return {
    call(asker, { traceparent, key, ...body }) {
      const headers = { traceparent, ...(key && { 'idempotency-key': key }) };
      return ask(asker, '/v1/calls', { body, headers });
    },
    wait: (asker, id) => ask(asker, `/v1/calls/${id}?wait=${WAIT_SECONDS}`),
  };
}

interface McpReply {
  /** Of the gateway, or of JSON-RPC. */
  error?: Problem & { data?: Problem };
  result?: {
    content: { text?: string }[];
    isError?: boolean;
    _meta?: { 'toolgate/call'?: Call; 'toolgate/error'?: Problem };
  };
}

export function mcpDoor(gateways: Gateways): Door {
  async function ask(
    asker: Asker,
    name: string,
    input: JsonObject,
    meta: object = {},
  ): Promise<CallReply | undefined> {
    const _meta = {
      ...meta,
      'io.modelcontextprotocol/protocolVersion': MCP_VERSION,
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const params = { name, arguments: input, _meta };
    const reply = await gateways.send(asker, '/mcp', {
      body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
      headers: {
        accept: 'application/json, text/event-stream',
        'mcp-protocol-version': MCP_VERSION,
        'mcp-method': 'tools/call',
        'mcp-name': name,
      },
    });
    if (reply === undefined) return undefined;
    const { result, error: refusal } = JSON.parse(reply.text) as McpReply;
    const call = result?._meta?.['toolgate/call'];
    const error = refusal?.data ?? refusal ?? result?._meta?.['toolgate/error'] ?? call?.error;
    const told = { ...toldOf({ ...call, error }), httpStatus: reply.httpStatus };
    if (result === undefined || result.isError) return told;
    return { ...told, result: { label: MCP_LABEL.exec(result.content.at(-1)?.text ?? '')?.[1] } };
  }
  return {
    call: (asker, { tool, arguments: input, traceparent, key }) =>
      ask(asker, tool, input, { traceparent, 'toolgate/idempotency_key': key }),
    wait: (asker, id) => ask(asker, 'core_call_wait', { call_id: id, seconds: WAIT_SECONDS }),
  };
}

/** Gets its credentials from one gateway. Any gateway may then take its requests. */
export function busDoor(gateways: Gateways): Door & { close(): Promise<unknown> } {
  const clients = new Map<string, ToolgateClient>();

  async function ask(
    { gateway, secret: token }: Asker,
    send: (client: ToolgateClient, signal: AbortSignal) => Promise<Call>,
  ): Promise<CallReply | undefined> {
    const url = gateways.urlOf(gateway);
    const client =
      clients.get(url + token) ??
      new ToolgateClient({ url, token, retries: 0, transport: overNats() });
    clients.set(url + token, client);
    try {
      return toldOf(await send(client, AbortSignal.timeout(BUS_TIMEOUT_MS)));
    } catch (failure) {
      const { problem: error } = failure as Partial<ToolgateError>;
      return error && toldOf({ error });
    }
  }
  return {
    call: (asker, { tool, arguments: input, traceparent, key }) =>
      ask(asker, (client, signal) =>
        client.call(tool, input, { traceparent, idempotencyKey: key, signal }),
      ),
    wait: (asker, id) =>
      ask(asker, (client, signal) =>
        client.run('calls.get', { id, wait: WAIT_SECONDS }, { signal }),
      ),
    close: () => Promise.all([...clients.values()].map((client) => client.close())),
  };
}
