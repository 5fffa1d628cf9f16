import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  localhostAllowedOrigins,
  Server,
  validateOriginHeader,
  type AuthInfo,
  type Tool,
} from '@modelcontextprotocol/server';
import { problemOf } from '@toolgate/bus';
import { ToolgateError } from '@toolgate/contracts/errors';
import {
  asJsonObject,
  holdsExactNumber,
  isJsonObject,
  parseRounded,
} from '@toolgate/contracts/json';
import { VERSION, type Caller } from '@toolgate/contracts/primitives';
import type { Logger } from 'pino';
import type { GatewayParts } from '../bus/door';
import { readJson } from '../http/body';
import { sendJson } from '../http/reply';
import { GUIDE_CAPABILITIES, McpGuide } from './guide';
import { ListChanges } from './list-changes';
import { OpenCalls } from './open-calls';
import {
  asModernRequest,
  asPlainCall,
  asPlainList,
  isModern,
  type ModernRequest,
} from './plain-call';
import { acceptsStream, sendProblem } from './rpc';
import { McpTasks, TASK_CAPABILITIES, TASK_METHODS } from './tasks';
import { McpToolList } from './tool-list';
import { argumentsToPassOn, asPlainJson, McpTools } from './tools';

interface McpRequest {
  caller: Caller;
  headers: IncomingHttpHeaders;
  instructions?: string;
}

function listensForTools({ method, params: { notifications } }: ModernRequest): boolean {
  const isWanted = isJsonObject(notifications) && notifications.toolsListChanged === true;
  return method === 'subscriptions/listen' && isWanted;
}

function idOf(body: unknown): string | number | null {
  const id = isJsonObject(body) ? body.id : undefined;
  return typeof id === 'string' || typeof id === 'number' ? id : null;
}

/** `/mcp`: Streamable HTTP that keeps no sessions, for clients of both protocol generations. */
export class McpDoor {
  readonly listChanges: ListChanges;
  private readonly log: Logger;
  private readonly calls: OpenCalls;
  private readonly tasks: McpTasks;
  private readonly tools: McpTools;
  private readonly toolList: McpToolList;
  private readonly guide: McpGuide;
  private readonly origins: string[];
  private readonly sdk: ReturnType<typeof toNodeHandler>;

  constructor({ context, broker, authenticator }: GatewayParts) {
    this.log = context.log;
    this.tools = new McpTools(context, broker);
    this.toolList = new McpToolList(context);
    this.calls = new OpenCalls(context, broker, this.tools);
    this.tasks = new McpTasks(context, broker);
    this.listChanges = new ListChanges(context, authenticator, this.toolList);
    this.guide = new McpGuide(context);
    this.origins = [...localhostAllowedOrigins(), new URL(context.settings.publicUrl).hostname];
    const handler = createMcpHandler(
      ({ authInfo, era }) =>
        this.createServer(authInfo?.extra?.mcpRequest as McpRequest, era === 'modern'),
      {
        onerror: (error) =>
          context.log.debug({ why: error.name }, 'An MCP request was turned down'),
      },
    );
    context.onStop(() => handler.close());
    this.sdk = toNodeHandler(handler);
  }

  async handle(caller: Caller, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers } = request;
    let body: unknown;
    try {
      if (headers.origin !== undefined && !validateOriginHeader(headers.origin, this.origins).ok) {
        throw new ToolgateError('forbidden', { why: 'Pages of that origin may not use /mcp.' });
      }
      body = request.method === 'POST' ? await readJson(request, argumentsToPassOn) : undefined;
      const plain = asPlainCall(body, headers);
      await (plain
        ? this.calls.serve(caller, plain, headers, response)
        : this.handleOther(caller, body, request, response));
    } catch (err) {
      if (response.headersSent) throw err;
      const problem = problemOf(err);
      if (problem.code === 'internal') this.log.error({ err }, 'An MCP request failed');
      sendProblem(response, idOf(body), problem);
    }
  }

  private async handleOther(
    caller: Caller,
    body: unknown,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const { headers } = request;
    const list = asPlainList(body, headers);
    if (list) {
      return sendJson(response, 200, await this.toolList.replyTo(caller, list.id, list.isModern));
    }
    if (request.method === 'GET' && acceptsStream(headers) && !isModern(headers)) {
      return this.listChanges.open(caller, request, response);
    }
    const modern = asModernRequest(body, headers);
    if (modern && listensForTools(modern)) {
      return this.listChanges.open(caller, request, response, modern.id);
    }
    if (modern && TASK_METHODS.includes(modern.method)) {
      return this.tasks.serve(caller, modern, headers, response);
    }
    this.calls.noteCancellation(caller, body, headers, response);
    const instructions = await this.guide.instructionsFor(caller, body);
    return this.handOver({ caller, headers, instructions }, body, request, response);
  }

  private createServer({ caller, headers, instructions }: McpRequest, hasTasks: boolean): Server {
    const capabilities = {
      tools: { listChanged: true },
      ...GUIDE_CAPABILITIES,
      ...(hasTasks && TASK_CAPABILITIES),
    };
    const server = new Server(
      { name: 'toolgate', version: VERSION },
      { capabilities, instructions },
    );
    server.setRequestHandler('tools/list', async () => ({
      tools: parseRounded(String(await this.toolList.toolsOf(caller))) as Tool[],
    }));
    server.setRequestHandler('tools/call', async ({ params }) =>
      asPlainJson(await this.tools.call(caller, params, headers)),
    );
    this.guide.serve(server, caller);
    return server;
  }

  private handOver(
    mcpRequest: McpRequest,
    body: unknown,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const plainBody = body === undefined ? undefined : asPlainJson(body);
    const mayCall = Array.isArray(body) || asJsonObject(body).method === 'tools/call';
    if (mayCall && holdsExactNumber(body)) {
      throw new ToolgateError('invalid_request', {
        why: 'A number has more digits than a batch, or a call with unusual headers, can carry.',
        next_step: 'Send each call by itself, with the headers of its protocol version unencoded.',
      });
    }
    const { id: clientId } = mcpRequest.caller;
    const auth: AuthInfo = { token: '', clientId, scopes: [], extra: { mcpRequest } };
    return this.sdk(Object.assign(request, { auth }), response, plainBody);
  }
}
