import type { IncomingMessage, ServerResponse } from 'node:http';
import { hasEnded } from '@toolgate/contracts/calls';
import { ERRORS, parseInput } from '@toolgate/contracts/errors';
import { stringifyExact } from '@toolgate/contracts/json';
import { checkCall } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { toJsonParts, writeOnce, type CallReply } from '../calls/call-reply';
import { argumentsOfRequest, CompiledCallRequest } from '../calls/call-request';
import type { CallBroker } from '../calls/broker';
import { readJson } from '../http/body';
import { sendJson } from '../http/reply';

function httpStatusOf({ call }: CallReply): number {
  if (!hasEnded(call.status)) return 202;
  return call.error ? ERRORS[call.error.code].status : 200;
}

export async function postCall(
  broker: CallBroker,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const input = parseInput(CompiledCallRequest, await readJson(request, argumentsOfRequest));
  const { traceparent, tracestate, 'idempotency-key': idempotencyKey } = request.headers;
  const reply = await broker.submit(caller, input, {
    door: 'rest',
    idempotencyKey,
    traceparent,
    tracestate,
  });
  sendJson(response, httpStatusOf(reply), writeOnce(reply, toJsonParts), reply.call.error);
}

export async function postCheck(
  { ask }: ServiceContext,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const input = parseInput(CompiledCallRequest, await readJson(request));
  sendJson(response, 200, stringifyExact(await ask(checkCall, caller, input)));
}
