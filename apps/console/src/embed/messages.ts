import type { Approval } from '@toolgate/client';

/** What the host's page learns. The arguments stay in the frame. */
export type Progress = Pick<Approval, 'id' | 'status' | 'call_id' | 'call_status'>;

export type FromCard =
  { type: 'ready' } | { type: 'resize'; height: number } | { type: 'change'; approval: Progress };

export interface ToCard {
  type: 'start';
  token?: string;
}
