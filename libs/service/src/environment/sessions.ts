import { SECOND_MS } from '@toolgate/contracts/primitives';
import { z } from 'zod';

const Count = z.coerce.number().int().min(1);

export const SessionEnvironment = z.object({
  TOOLGATE_SESSION_IDLE_SECONDS: Count.max(86_400)
    .default(900)
    .describe('How long a caller’s MCP session or process is kept without a call.'),
  TOOLGATE_MAX_SESSIONS: Count.default(2000).describe(
    'Callers’ sessions with HTTP servers that one connector keeps at once.',
  ),
  TOOLGATE_MAX_PROCESSES: Count.default(100).describe(
    'Callers’ processes of all commands that run at once.',
  ),
});

export interface SessionSettings {
  idleMs: number;
  maxHttp: number;
  maxProcesses: number;
}

export function sessionSettings(env: z.infer<typeof SessionEnvironment>): SessionSettings {
  return {
    idleMs: env.TOOLGATE_SESSION_IDLE_SECONDS * SECOND_MS,
    maxHttp: env.TOOLGATE_MAX_SESSIONS,
    maxProcesses: env.TOOLGATE_MAX_PROCESSES,
  };
}
