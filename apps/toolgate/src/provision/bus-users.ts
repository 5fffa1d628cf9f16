import { permissionsFor, snapshotOf, type Permissions } from '@toolgate/bus';
import { auditLag } from '@toolgate/contracts/audit';
import { applyConfig } from '@toolgate/contracts/config';
import { statusOf } from '@toolgate/contracts/operation';
import { ServiceName } from '@toolgate/contracts/primitives';
import { reissueOwnerToken } from '@toolgate/contracts/workspace';
import { kindsReadBy, type Service } from '@toolgate/service';
import { SETUP_USER } from './setup-bus';

export function permissionsOf(service: Service): Permissions {
  const { name, needs = {} } = service;
  const { collections, asks = [], ...use } = needs;
  const snapshots = kindsReadBy(service).map(({ owner }) => snapshotOf(owner));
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
