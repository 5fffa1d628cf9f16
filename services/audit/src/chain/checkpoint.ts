import { sha256 } from '@toolgate/service';
import type { Head } from './chain';
import { isSigned, type Signer } from './keys';

/** A signed statement of where a workspace's chain stood. */
export interface Checkpoint extends Head {
  /** An export's signature is of its own kind, so that no older checkpoint can stand in for it. */
  kind: 'checkpoint' | 'export';
  workspace: string;
  at: number;
  /** The digest of the checkpoint before, so that none can be dropped or swapped unnoticed. */
  previous: string;
  key: string;
  signature: string;
}

type Statement = Omit<Checkpoint, 'signature'>;

function textOf({ kind, workspace, sequence, hash, at, previous, key }: Statement): string {
  return JSON.stringify(['toolgate audit', kind, workspace, sequence, hash, at, previous, key]);
}

export function digestOf(checkpoint: Checkpoint | undefined): string {
  return checkpoint ? sha256(textOf(checkpoint) + checkpoint.signature) : '';
}

export function markOf({ sequence, hash }: Head): string {
  return `${sequence}:${hash}`;
}

export function signCheckpoint(
  signer: Signer,
  of: Pick<Checkpoint, 'kind' | 'workspace' | 'at'> & { head: Head; after?: Checkpoint },
): Checkpoint {
  const { kind, workspace, at, head, after } = of;
  const { sequence, hash } = head;
  const previous = digestOf(after);
  const statement = { kind, workspace, sequence, hash, at, previous, key: signer.publicKey };
  return { ...statement, signature: signer.sign(textOf(statement)) };
}

export function isGenuine(checkpoint: Checkpoint, trusted: Set<string>): boolean {
  const { key, signature } = checkpoint;
  return trusted.has(key) && isSigned(textOf(checkpoint), signature, key);
}
