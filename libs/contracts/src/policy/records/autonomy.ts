import { z } from 'zod';
import { Id, Time, ToolName } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';

/** An owner's permission for one agent to run one tool unattended, whatever its level. */
export const AutonomyGrant = z.strictObject({
  by: Id,
  at: Time,
  fingerprint: z.string().describe('The definition that the record was earned on.'),
  revision: z.string().describe('Stands for the connection’s address and credentials.'),
  max_per_hour: z.int().describe('One call more ends the grant.'),
  shapes: z.array(z.string()).describe('Digests of the fields that approved calls had.'),
});
export type AutonomyGrant = z.infer<typeof AutonomyGrant>;

export const AutonomyEnd = z.strictObject({
  at: Time,
  cause: z.enum([
    'revoked',
    'definition',
    'connection',
    'flag',
    'rate',
    'failures',
    'arguments',
    'removed',
  ]),
  call_id: z.string().optional(),
});
export type AutonomyEnd = z.infer<typeof AutonomyEnd>;

/** It holds a grant, or how the last one ended. */
const Autonomy = z.strictObject({
  agent: Id,
  tool: ToolName,
  grant: AutonomyGrant.optional(),
  ended: AutonomyEnd.optional(),
});
export type Autonomy = z.infer<typeof Autonomy>;

export function autonomyId({ agent, tool }: Pick<Autonomy, 'agent' | 'tool'>): string {
  return `${agent}/${tool}`;
}

/** By `autonomyId`. */
export const AUTONOMY = recordKind({ name: 'autonomy', owner: 'policy', schema: Autonomy });
