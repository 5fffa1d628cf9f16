import { z } from 'zod';
import { Call, CallLookup, CallRequest } from '../../calls/call';
import { StartedBy } from '../../calls/events';
import { Id } from '../../primitives/names';
import { ANY_AGENT, operation } from '../../operation/operation';

export const createCall = operation({
  name: 'calls.create',
  summary: 'Call a tool',
  service: 'gateway',
  route: { method: 'POST', path: '/v1/calls', access: ANY_AGENT },
  input: CallRequest,
  output: Call,
  timeoutMs: 40_000,
});

export const getCall = operation({
  name: 'calls.get',
  summary: 'Get one of this agent’s calls',
  service: 'gateway',
  route: { method: 'GET', path: '/v1/calls/{id}', access: ANY_AGENT },
  input: CallLookup,
  output: Call,
  timeoutMs: 40_000,
});

export const cancelCall = operation({
  name: 'calls.cancel',
  summary: 'Stop one of this agent’s calls, unless it is a change that has already been sent',
  service: 'gateway',
  route: { method: 'POST', path: '/v1/calls/{id}/cancel', access: ANY_AGENT },
  input: z.strictObject({ id: Id }),
  output: Call,
});

export const placeStep = operation({
  name: 'calls.place-step',
  summary: 'Make a step’s call as its agent, once for each key',
  service: 'gateway',
  input: z.strictObject({ request: CallRequest, key: z.string(), started_by: StartedBy }),
  output: Call,
  timeoutMs: 40_000,
});
