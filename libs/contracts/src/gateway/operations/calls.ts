import { z } from 'zod';
import { Call, CallLookup, CallRequest } from '../../calls/call';
import { StartedBy } from '../../calls/events';
import { ById } from '../../primitives/names';
import { ANY_AGENT, operationsOf } from '../../operation/operation';

const operation = operationsOf('gateway');

export const createCall = operation({
  name: 'calls.create',
  summary: 'Call a tool',
  route: { method: 'POST', path: '/v1/calls', access: ANY_AGENT },
  input: CallRequest,
  output: Call,
  timeoutMs: 40_000,
});

export const getCall = operation({
  name: 'calls.get',
  summary: 'Get one of this agent’s calls',
  route: { method: 'GET', path: '/v1/calls/{id}', access: ANY_AGENT },
  input: CallLookup,
  output: Call,
  timeoutMs: 40_000,
});

export const cancelCall = operation({
  name: 'calls.cancel',
  summary: 'Stop one of this agent’s calls, unless it is a change that has already been sent',
  route: { method: 'POST', path: '/v1/calls/{id}/cancel', access: ANY_AGENT },
  input: ById,
  output: Call,
});

export const placeStep = operation({
  name: 'calls.place-step',
  summary: 'Make a step’s call as its agent, once for each key',
  input: z.strictObject({ request: CallRequest, key: z.string(), started_by: StartedBy }),
  output: Call,
  timeoutMs: 40_000,
});
