import { randomBytes } from 'node:crypto';
import { newId } from '@toolgate/bus';
import {
  anyKeyOf,
  CREDENTIALS,
  isAgentKey,
  type Credential,
  type Issued,
} from '@toolgate/contracts/workspace';
import { sha256, type Change, type RecordReader } from '@toolgate/service';
import { hasExpired } from '../rules/expiry';
import { noteReplaced, noteRevoked } from './former-keys';
import { prefixOf } from './prefix';

export type Holder = Credential['holder'];
export type Terms = Pick<
  Credential,
  'source' | 'expires_at' | 'only_for' | 'made_by' | 'successor_of'
>;

const SECRET_BYTES = 32;
const NOUNS = { agent: 'key', person: 'token' };

function nounOf({ kind }: Holder, { only_for }: Terms): string {
  return only_for === 'session' ? only_for : NOUNS[kind];
}

/** What may be shown of a credential, in a reply or the audit log. */
export function viewOf({ hash, holder, ...view }: Credential): Omit<Credential, 'hash' | 'holder'> {
  return view;
}

/** What to note as revoked, when these credentials are. */
export function formerIdsOf(credentials: Credential[]): string[] {
  const keys = credentials.filter(isAgentKey);
  return [...new Set(keys.flatMap(({ id, holder }) => [id, anyKeyOf(holder.id)]))];
}

export async function credentialsOf(
  reader: RecordReader,
  workspace: string,
  holder: Holder,
): Promise<Credential[]> {
  return [...(await reader.list(CREDENTIALS, workspace, prefixOf(holder))).values()];
}

/** The keys of one agent, or the tokens of one person, within a change. */
export class Keyring {
  private readonly byId: Map<string, Credential>;

  private constructor(
    private readonly change: Change,
    private readonly workspace: string,
    private readonly holder: Holder,
    credentials: Credential[],
  ) {
    this.byId = new Map(credentials.map((credential) => [credential.id, credential]));
  }

  static async open(change: Change, workspace: string, holder: Holder): Promise<Keyring> {
    return new Keyring(change, workspace, holder, await credentialsOf(change, workspace, holder));
  }

  /** Reads a workspace's credentials at once, for a change that touches many holders. */
  static async openAll(change: Change, workspace: string): Promise<Keyrings> {
    const rings = new Map<string, Keyring>();
    function ringOf(holder: Holder): Keyring {
      const ring = rings.get(prefixOf(holder)) ?? new Keyring(change, workspace, holder, []);
      rings.set(prefixOf(holder), ring);
      return ring;
    }
    for (const credential of (await change.list(CREDENTIALS, workspace)).values()) {
      ringOf(credential.holder).byId.set(credential.id, credential);
    }
    return ringOf;
  }

  get credentials(): Credential[] {
    return [...this.byId.values()];
  }

  async issue(terms: Terms): Promise<Issued> {
    const secret = `tg_${nounOf(this.holder, terms)}_${randomBytes(SECRET_BYTES).toString('hex')}`;
    return { holder: this.holder, id: await this.add(sha256(secret), terms), secret };
  }

  /** Stores the hash of a secret, and answers with the new credential's id. */
  async add(hash: string, terms: Terms): Promise<string> {
    const { holder } = this;
    const id = newId(nounOf(holder, terms));
    const credential = { id, holder, hash, created_at: new Date().toISOString(), ...terms };
    await this.write(id, credential, 'issued');
    return id;
  }

  async setExpiry(credential: Credential, expiresAt: string | undefined): Promise<Credential> {
    const changed = { ...credential, expires_at: expiresAt };
    await this.write(credential.id, changed, 'changed');
    return changed;
  }

  /** Revoking an agent's key also ends its unsent calls and its proposals. */
  async revoke(matches: (credential: Credential) => boolean = () => true): Promise<void> {
    const { change, workspace } = this;
    const revoked = this.credentials.filter(matches);
    await this.remove(matches);
    for (const id of formerIdsOf(revoked)) {
      await noteRevoked(change, { workspace, id }, (keyId) => this.works(keyId));
    }
  }

  /** For credentials that have expired or are replaced. The calls that were made with them stand. */
  async remove(matches: (credential: Credential) => boolean): Promise<void> {
    for (const { id } of this.credentials.filter(matches)) {
      await this.write(id, undefined, 'revoked');
    }
  }

  /** Makes a key's open calls end only if its successor is revoked. */
  handOver({ id }: Credential, successorId: string): Promise<void> {
    return noteReplaced(this.change, { workspace: this.workspace, id }, successorId);
  }

  /** Of the credentials that match, revokes all but the `count` newest. */
  async keepNewest(count: number, matches: (credential: Credential) => boolean): Promise<void> {
    const newestFirst = this.credentials
      .filter(matches)
      .sort((a, b) => b.created_at.localeCompare(a.created_at));
    const older = new Set(newestFirst.slice(count));
    await this.revoke((credential) => older.has(credential));
  }

  private works(id: string): boolean {
    const credential = this.byId.get(id);
    return credential !== undefined && !hasExpired(credential, Date.now());
  }

  private async write(id: string, after: Credential | undefined, verb: string): Promise<void> {
    const { change, holder, workspace } = this;
    const before = this.byId.get(id);
    const terms = (after ?? before) as Credential;
    const entry = {
      action: `${nounOf(holder, terms)}.${verb}`,
      target: `${holder.id}/${id}`,
      before: before && viewOf(before),
      after: after && viewOf(after),
    };
    // A connected app renews its token hourly, so only its connecting and removal are audited.
    const audit = terms.only_for === 'mcp' ? false : entry;
    await change.set(CREDENTIALS, { workspace, id: prefixOf(holder) + id }, after, audit);
    if (after === undefined) this.byId.delete(id);
    else this.byId.set(id, after);
  }
}

export type Keyrings = (holder: Holder) => Keyring;
