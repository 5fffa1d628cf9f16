import type { Answer } from '@toolgate/bus';
import { keepsFirstAnswer, PUBLIC_OPERATIONS, toEntityTag } from '@toolgate/contracts/api';
import { parseInput, ToolgateError } from '@toolgate/contracts/errors';
import { cancelCall, createBusCredentials, createCall, getCall } from '@toolgate/contracts/gateway';
import { isJsonObject, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { PublicOperation } from '@toolgate/contracts/operation';
import { listTools } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import type { Express, Request, Response } from 'express';
import { busIsOff, type BusDoor, type GatewayParts } from '../bus/door';
import { toJson } from '../calls/call-reply';
import { stopCall } from '../calls/cancel';
import { checkKey } from '../calls/idempotency';
import { readJson } from '../http/body';
import { sendJson } from '../http/reply';
import type { Sessions } from '../sign-in/sessions';
import { ToolLists } from '../tool-lists';
import { postCall } from './calls';
import { sendDownload } from './download';
import type { IdempotentOperations } from './idempotent-operations';
import { preconditionsOf } from './preconditions';

export interface RestParts extends GatewayParts {
  sessions: Sessions;
  bus: BusDoor | undefined;
  idempotentOperations: IdempotentOperations;
}

async function inputOf(request: Request): Promise<JsonObject> {
  const hasBody = !['GET', 'HEAD', 'DELETE'].includes(request.method);
  const given = hasBody ? await readJson(request) : request.query;
  if (!isJsonObject(given)) {
    throw new ToolgateError('invalid_request', { why: 'The body must be a JSON object.' });
  }
  return { ...given, ...request.params };
}

/** Gives each public operation its route. Most are simply asked of the service that serves them. */
export function serveOperations(
  app: Express,
  { context, authenticator, sessions, broker, bus, idempotentOperations }: RestParts,
): void {
  const { ask, models } = context;
  const toolLists = new ToolLists(models);

  /** Asks the service that serves it, under the request's preconditions and idempotency key. */
  function forward(
    operation: PublicOperation,
    caller: Caller,
    input: JsonObject,
    { headers }: Request,
  ): Promise<Answer<string>> {
    const preconditions = preconditionsOf(operation, headers);
    async function run(): Promise<Answer<string>> {
      const envelope = { caller, input, settings_sequence: models.sequence, preconditions };
      const { output, version } = await context.bus.requests.askForAnswer(operation, envelope);
      return { output: stringifyExact(output), version };
    }
    const key = headers['idempotency-key'];
    if (key === undefined || !keepsFirstAnswer(operation)) return run();
    return idempotentOperations.once({ key: checkKey(key), caller, operation, input }, run);
  }

  async function answer(
    operation: PublicOperation,
    admitted: Caller,
    request: Request,
    response: Response,
  ): Promise<string | Buffer> {
    const input = await inputOf(request);
    // A body may take minutes to arrive, and its sender may be reset or demoted meanwhile.
    const isPersonsWrite = admitted.kind === 'person' && operation.route.method !== 'GET';
    const caller = isPersonsWrite ? await authenticator.admit(operation.route, request) : admitted;
    if (operation.name === listTools.name) {
      const paging = parseInput(listTools.input, input);
      return toolLists.get(caller, JSON.stringify(paging), () => ask(listTools, caller, paging));
    }
    if (operation.name === getCall.name) {
      return toJson(await broker.read(caller, parseInput(getCall.input, input)));
    }
    if (operation.name === cancelCall.name) {
      const { id } = parseInput(cancelCall.input, input);
      return toJson(await stopCall(context, broker, caller, id));
    }
    if (operation.name === createBusCredentials.name) {
      if (bus === undefined) throw busIsOff();
      return JSON.stringify(await bus.issueCredentials(request, input));
    }
    const handle = sessions.handlers.get(operation.name);
    const { output, version }: Answer<string> = handle
      ? { output: stringifyExact(await handle(input, { request, response }, caller)) }
      : await forward(operation, caller, input, request);
    // Catch up, so that later requests carry a `settings_sequence` that includes this change.
    if (operation.route.method !== 'GET' && caller.kind !== 'agent') await models.confirm();
    if (version !== undefined) response.setHeader('etag', toEntityTag(version));
    return output;
  }

  for (const operation of PUBLIC_OPERATIONS) {
    const { route } = operation;
    const method = route.method.toLowerCase() as Lowercase<typeof route.method>;
    app[method](route.path.replaceAll(/\{(\w+)\}/g, ':$1'), async (request, response) => {
      const caller = await authenticator.admit(route, request);
      if (operation.name === createCall.name) return postCall(broker, caller, request, response);
      if (operation.download) {
        const input = await inputOf(request);
        return sendDownload(response, operation.download, (cursor = input.cursor) =>
          ask(operation, caller, { ...input, cursor }),
        );
      }
      sendJson(response, 200, await answer(operation, caller, request, response));
    });
  }
}
