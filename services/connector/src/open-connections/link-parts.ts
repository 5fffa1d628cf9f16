import type { Adapter } from '../adapter/adapter';
import type { SetupStore } from '../setups/setup-store';
import type { SignIns } from '../sign-in/sign-ins';
import type { Vault } from '../vault/vault';

/** What all of one connector's links are opened with. */
export interface LinkParts {
  setups: SetupStore;
  vault: Vault;
  signIns: SignIns;
  /** What each adapter's `prepare` made. */
  shared: Map<Adapter<unknown>, unknown>;
}
