import { z } from 'zod';
import { ById } from '../../primitives/names';
import type { ServiceName } from '../../primitives/services';
import {
  ANY_PERSON,
  Nothing,
  operationsOf,
  OWNERS,
  type Operation,
} from '../../operation/operation';
import { patchOf } from '../../operation/patch';
import { Retention } from '../records/retention';

const operation = operationsOf('audit');

export const eraseCall = operation({
  name: 'activity.erase',
  summary: 'Erase an ended call’s arguments and result. For those who may see them, and owners',
  route: { method: 'POST', path: '/v1/activity/{id}/erase', access: ANY_PERSON },
  input: ById,
});

/** Where the services keep what they have of one call. */
export const CallCopies = z.object({
  workspace: z.string(),
  call_id: z.string(),
  approval_id: z.string().optional(),
  run_id: z.string().optional(),
  is_paid: z.boolean(),
});
export type CallCopies = z.infer<typeof CallCopies>;

/** Served by each service that keeps a copy of a call's arguments or result. */
export function eraseCopiesIn(keeper: ServiceName): Operation<typeof CallCopies, typeof Nothing> {
  return {
    name: 'erase-copies',
    summary: 'Erase this service’s copies of a call’s arguments and result',
    service: keeper,
    input: CallCopies,
    output: Nothing,
  };
}

export const getRetention = operation({
  name: 'retention.get',
  summary: 'Get how long calls, arguments and results are kept',
  route: { method: 'GET', path: '/v1/retention', access: ANY_PERSON },
  setting: 'retention',
  output: Retention,
});

export const setRetention = operation({
  name: 'retention.set',
  summary:
    'Set how long calls, arguments and results are kept, those on record too. What you leave out stays',
  route: { method: 'PUT', path: '/v1/retention', access: OWNERS },
  setting: 'retention',
  input: patchOf(Retention),
  output: Retention,
});
