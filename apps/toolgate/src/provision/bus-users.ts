import { permissionsFor, snapshotOf, type Permissions } from '@toolgate/bus';
import { auditLag } from '@toolgate/contracts/audit';
import { applyConfig } from '@toolgate/contracts/config';
import { statusOf } from '@toolgate/contracts/operation';
import { ServiceName } from '@toolgate/contracts/primitives';
import { ERASURES, reissueOwnerToken } from '@toolgate/contracts/workspace';
import type { Service } from '@toolgate/service';
import { SETUP_USER } from './setup-bus';

export function permissionsOf({ name, reads, needs = {} }: Service): Permissions {
  const { collections, asks = [], ...use } = needs;
  const snapshots = [ERASURES, ...reads].map(({ owner }) => snapshotOf(owner));
  return permissionsFor({
    ...use,
    name: `toolgate-${name}`,
    serves: name,
    asks: [{ service: name, name: '>' }, ...snapshots, ...asks],
  });
}

/** For `toolgate deploy apply` and `toolgate doctor`. */
export const SETUP_PERMISSIONS = permissionsFor({
  name: SETUP_USER,
  asks: [
    applyConfig,
    reissueOwnerToken,
    auditLag,
    snapshotOf('connector'),
    ...ServiceName.options.map(statusOf),
  ],
});
