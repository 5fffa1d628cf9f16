import { z } from 'zod';
import { Amount } from '../../calls/amount';
import { AnyObject, ById, Id, UpstreamName } from '../../primitives/names';
import type { WorkerGroup } from '../../primitives/services';
import { ADMINS, operationsOf, type Operation } from '../../operation/operation';

const operation = operationsOf('connector');

const MetaCheck = z.object({
  ok: z.boolean(),
  findings: z.array(
    z.object({
      check: z.enum(['token', 'permissions', 'server', 'accounts']),
      ok: z.boolean(),
      text: z.string(),
    }),
  ),
  permissions: z.array(z.string()).describe('Those that Meta has granted.'),
  accounts: z.array(
    z.object({
      id: z.string(),
      name: z.string().optional(),
      currency: z.string().optional(),
      status: z.string().optional(),
      usable: z.boolean().describe('Whether the connection’s server works with it.'),
    }),
  ),
});
export type MetaCheck = z.infer<typeof MetaCheck>;

export const checkMetaApp = operation({
  name: 'connections.check-meta',
  summary: 'Check my Meta app: say what Meta lets this connection read',
  route: {
    method: 'POST',
    path: '/v1/connections/{id}/check-meta',
    access: ADMINS,
    personal: 'its_person',
  },
  input: ById,
  output: MetaCheck,
  timeoutMs: 90_000,
});

/** Each is served by whoever is that group's worker. */
function inEachGroup<Input extends z.ZodType, Output extends z.ZodType>(
  definition: Operation<Input, Output>,
): Record<WorkerGroup, Operation<Input, Output>> {
  const inGroup = (worker_group: WorkerGroup): Operation<Input, Output> => ({
    ...definition,
    name: `${definition.name}-${worker_group}`,
    route: undefined,
  });
  return { shared: inGroup('shared'), stdio: inGroup('stdio') };
}

export const checkMetaAppIn = inEachGroup(checkMetaApp);

export const stateAmountIn = inEachGroup({
  name: 'connections.amount',
  summary: 'Work out what a call would move or commit',
  service: 'connector',
  input: z.strictObject({
    id: Id,
    upstream_name: UpstreamName,
    arguments: AnyObject,
    person: Id.optional(),
  }),
  output: Amount,
  timeoutMs: 6000,
});
