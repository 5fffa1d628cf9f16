import { z } from 'zod';
import type { ServiceName } from '../primitives/services';
import { Nothing, type Operation } from './operation';

const ServiceStatus = z.object({
  version: z.string(),
  faults: z.array(z.string()).describe('What keeps the process from being ready.'),
});

export function statusOf(service: ServiceName): Operation<typeof Nothing, typeof ServiceStatus> {
  return {
    name: 'status',
    summary: 'Ask one replica of a service whether it is ready',
    service,
    input: Nothing,
    output: ServiceStatus,
    timeoutMs: 3000,
  };
}
