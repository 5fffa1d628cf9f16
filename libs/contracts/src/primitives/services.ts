import { z } from 'zod';

/**
 * Any connector replica is in the `shared` group. One at a time is in `stdio`: the commands, and
 * the HTTP servers that keep sessions, since a session lives in one replica.
 */
export const WorkerGroup = z.enum(['shared', 'stdio']);
export type WorkerGroup = z.infer<typeof WorkerGroup>;

export const ServiceName = z.enum([
  'gateway',
  'workspace',
  'policy',
  'approval',
  'connector',
  'billing',
  'guide-generator',
  'audit',
  'trigger',
]);
export type ServiceName = z.infer<typeof ServiceName>;
