import { recordKind } from '@toolgate/contracts/common';
import type { Connection, Setups } from '@toolgate/contracts/connector';
import { assertPublicUrl } from '@toolgate/http';
import type { Sealer } from '@toolgate/service';
import { z } from 'zod';
import { adapterOf } from '../adapter/table';
import type { MonidSetup } from '../monid/adapter';

/** Where a server is and what opens it. Any part of it may be a secret, so all of it is sealed. */
export interface Address extends Setups {
  monid?: MonidSetup;
  /** The app of the catalogue that it is said to be. */
  app?: string;
  /** The configuration file's folder. */
  directory?: string;
  /** Only the configuration file may lead to a private network. */
  isFromFile: boolean;
}

/** By connection id. */
export const SEALED_ADDRESSES = recordKind({
  name: 'sealed_address',
  owner: 'connector',
  schema: z.string(),
  private: true,
});

export interface Place {
  workspace: string;
  id: string;
}

/** Tells every replica the place of a connection that an applied file names. */
export const NAMED_IN_FILE = 'connection-in-file';

export function sealAddress(sealer: Sealer, { workspace, id }: Place, address: Address): string {
  return sealer.seal(address, `${workspace}/${id}`);
}

export function openAddress(sealer: Sealer, { workspace, id }: Place, sealed: string): Address {
  return sealer.open<Address>(sealed, `${workspace}/${id}`);
}

/** What may be shown of an address. */
export function describeAddress(
  address: Address,
): Pick<Connection, 'kind' | 'worker_group' | 'host' | 'badge' | 'sign_in'> {
  const { kind, adapter, setup } = adapterOf(address);
  const { worker_group, host, badge = 'not_verified' } = adapter.describe(setup);
  return { kind, worker_group, host, badge, sign_in: adapter.signIn?.(setup)?.sign_in };
}

/** For a set-up that came through the API. Refuses one that is plainly not public. */
export function typedAddress(setups: Setups): Address {
  const { adapter, setup } = adapterOf(setups);
  for (const url of adapter.urls?.(setup) ?? []) assertPublicUrl(url);
  return { ...setups, isFromFile: false };
}
