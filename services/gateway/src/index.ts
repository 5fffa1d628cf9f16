import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ToolgateError } from '@toolgate/contracts/errors';
import { createCall } from '@toolgate/contracts/gateway';
import type { Route } from '@toolgate/contracts/operation';
import { checkCall } from '@toolgate/contracts/policy';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  CONSENTS,
  CREDENTIALS,
  FORMER_AGENTS,
  FORMER_PEOPLE,
  PEOPLE,
  WORKSPACES,
} from '@toolgate/contracts/workspace';
import { answerProbe, listen, type Service } from '@toolgate/service';
import { assertMayUse, Authenticator } from './authenticator';
import { BusDoor, type GatewayParts } from './bus/door';
import { Admission } from './calls/admission';
import { CallBroker } from './calls/broker';
import { IdempotencyKeys } from './calls/idempotency';
import { serveSteps } from './calls/steps';
import { Feeds } from './feed/feeds';
import { sendFailure } from './http/reply';
import { McpDoor } from './mcp/door';
import { MIGRATIONS } from './migrations';
import { NEEDS } from './needs';
import { pruneRestoredData } from './oauth/prune-restored-data';
import { challengeOf } from './oauth/metadata';
import { createApp } from './rest/app';
import { postCall, postCheck } from './rest/calls';
import { IdempotentOperations } from './rest/idempotent-operations';
import { Sessions } from './sign-in/sessions';
import { Throttle } from './sign-in/throttle';

const CALL_ROUTE = createCall.route as Route;
const CHECK_ROUTE = checkCall.route as Route;
const MCP_PATH = /^\/mcp\/?(\?|$)/;

/** Longer than the idle time of common load balancers, which would otherwise race a closing socket. */
const KEEP_ALIVE_MS = 75 * SECOND_MS;
const REQUEST_TIMEOUT_MS = 120 * SECOND_MS;
const DRAIN_MS = 5 * SECOND_MS;
const DRAIN_STEP_MS = 25;

type Serve = (caller: Caller, request: IncomingMessage, response: ServerResponse) => Promise<void>;

async function createDoors(
  parts: GatewayParts,
  mcp: McpDoor,
  bus: BusDoor | undefined,
): Promise<Server> {
  const { context, authenticator, broker } = parts;
  const sessions = new Sessions(context, authenticator, await Throttle.open(context.database));
  const challenge = challengeOf(context.settings.publicUrl);
  const idempotentOperations = await IdempotentOperations.open(context);
  const app = createApp({ ...parts, sessions, bus, idempotentOperations });

  const serveMcp: Serve = mcp.handle.bind(mcp);
  const posts = new Map<string, Serve>([
    [CALL_ROUTE.path, postCall.bind(undefined, broker)],
    [CHECK_ROUTE.path, postCheck.bind(undefined, context)],
  ]);

  /** Calls and checks go around Express, which alone would cost as much as the rest of one. */
  async function serveAgent(
    serve: Serve,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const isMcp = serve === serveMcp;
    try {
      const caller = await authenticator.byBearer(request, isMcp);
      assertMayUse(CALL_ROUTE, caller);
      await serve(caller, request, response);
    } catch (error) {
      const isUnknown = error instanceof ToolgateError && error.problem.code === 'unauthenticated';
      if (isMcp && isUnknown) response.setHeader('www-authenticate', challenge);
      sendFailure(response, error, context.log);
    }
  }

  const options = { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_TIMEOUT_MS };
  return createServer(options, (request, response) => {
    const { method, url = '' } = request;
    const serve = MCP_PATH.test(url) ? serveMcp : method === 'POST' && posts.get(url);
    if (serve) void serveAgent(serve, request, response);
    else if (!answerProbe(request, response, context.isReady)) app(request, response);
  });
}

/** Calls that are still open after a while are answered as running: they go on without the gateway. */
async function drain(server: Server, broker: CallBroker): Promise<void> {
  let isClosed = false;
  server.close(() => (isClosed = true));
  for (const until = Date.now() + DRAIN_MS; !isClosed && Date.now() < until;) {
    server.closeIdleConnections();
    await sleep(DRAIN_STEP_MS);
  }
  broker.releaseAll();
  await sleep(DRAIN_STEP_MS);
  server.closeAllConnections();
}

/** The only door. It knows who is calling, and decides nothing. */
export const gatewayService: Service = {
  name: 'gateway',
  owns: [],
  reads: [WORKSPACES, PEOPLE, AGENTS, CREDENTIALS, CONSENTS, FORMER_PEOPLE, FORMER_AGENTS],
  needs: NEEDS,
  migrations: MIGRATIONS,
  pruneRestoredData,

  async start(context) {
    const admission = new Admission(context);
    await admission.runOnce();
    context.every(SECOND_MS / 2, () => admission.runOnce());
    context.addReadinessCheck(() => admission.obstacle(Date.now()));

    const broker = new CallBroker(context, admission, await IdempotencyKeys.open(context.database));
    context.onStop(
      await context.bus.calls.followGateway(broker.gatewayId, (item) => broker.deliver(item)),
    );

    serveSteps(context, broker);

    const feeds = new Feeds(context, broker);
    const parts = { context, authenticator: new Authenticator(context), broker, feeds };
    const bus = await BusDoor.open(parts);
    const mcp = new McpDoor(parts);
    const server = await createDoors(parts, mcp, bus);
    bus?.relayWebSockets(server);
    await listen(server, context.settings.host, context.settings.port);
    context.onStop(() => drain(server, broker));
    context.onStop(() => feeds.endAll());
    context.onStop(() => mcp.listChanges.endAll());
    context.onStop(() => bus?.stopTaking());
  },
};
