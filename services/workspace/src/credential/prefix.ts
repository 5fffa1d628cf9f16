import type { Credential } from '@toolgate/contracts/workspace';

/** Starts the record id of each of the holder's credentials. */
export function prefixOf({ kind, id }: Credential['holder']): string {
  return `${kind}/${id}/`;
}
