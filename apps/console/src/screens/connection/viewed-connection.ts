import type { ConnectionView } from '@toolgate/contracts/connector';
import type { AppView } from '@toolgate/contracts/policy';

/** The connection on screen, with what the person at it may do. */
export interface ViewedConnection {
  card: AppView;
  connection: ConnectionView;
  /** Owners and admins, or a personal connection's own person. */
  mayManage: boolean;
  /** Owners, or that same person. */
  mayAccept: boolean;
}
