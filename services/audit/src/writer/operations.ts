import { auditLag } from '@toolgate/contracts/audit';
import { Nothing, operationsOf, type Operation } from '@toolgate/contracts/operation';
import { z } from 'zod';

const operation = operationsOf('audit');

export const catchUp = operation({
  name: 'audit.catch-up',
  summary: 'Answer once everything that is on the call stream now is on record',
});

/** The first partition's writer asks this and `catchUpOf` of each other one, and answers for all. */
export const lagOf = (partition: string): Operation<typeof Nothing, typeof auditLag.output> => ({
  ...auditLag,
  name: `${auditLag.name}.${partition}`,
});

const Position = z.object({ epoch: z.string(), sequence: z.int() });

export const catchUpOf = (partition: string): Operation<typeof Nothing, typeof Position> => ({
  ...catchUp,
  name: `${catchUp.name}.${partition}`,
  output: Position,
});
