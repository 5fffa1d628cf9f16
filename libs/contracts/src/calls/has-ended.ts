// Apart from the schemas, so that the command can load it without zod.
import type { CallStatus, FinalStatus } from './call';

export function hasEnded(status: CallStatus): status is FinalStatus {
  return status !== 'running' && status !== 'awaiting_approval';
}
