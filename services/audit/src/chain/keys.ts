import {
  createPrivateKey,
  createPublicKey,
  hkdfSync,
  sign,
  verify,
  type KeyObject,
} from 'node:crypto';
import { serviceKeyOf, StartError, type Database, type Settings } from '@toolgate/service';

export const SIGNING_KEY_FACT = 'signing key';

/** What comes before an Ed25519 key's 32 bytes in PKCS #8 and in SPKI (RFC 8410). */
const PRIVATE_PREFIX = '302e020100300506032b657004220420';
const PUBLIC_PREFIX = '302a300506032b6570032100';

/** A signing key's signed statement that it replaced an earlier one. */
export interface Succession {
  key: string;
  earlier: string;
  signature: string;
}

const successionText = (earlier: string): string => `toolgate audit key follows ${earlier}`;

export class Signer {
  /** In hex. */
  readonly publicKey: string;
  private readonly privateKey: KeyObject;

  constructor(secret: string) {
    const seed = Buffer.from(hkdfSync('sha256', secret, 'toolgate', 'audit signing', 32));
    const key = Buffer.concat([Buffer.from(PRIVATE_PREFIX, 'hex'), seed]);
    this.privateKey = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
    const spki = createPublicKey(this.privateKey).export({ format: 'der', type: 'spki' });
    this.publicKey = spki.toString('hex').slice(PUBLIC_PREFIX.length);
  }

  sign(text: string): string {
    return sign(null, Buffer.from(text), this.privateKey).toString('hex');
  }

  succeed(earlier: string): Succession {
    return { key: this.publicKey, earlier, signature: this.sign(successionText(earlier)) };
  }
}

/** Any of the three may come from a forger, so one that is malformed is simply not signed. */
export function isSigned(text: string, signature: string, publicKey: string): boolean {
  try {
    const key = Buffer.from(PUBLIC_PREFIX + publicKey, 'hex');
    const spki = { key, format: 'der', type: 'spki' } as const;
    return verify(null, Buffer.from(text), spki, Buffer.from(signature, 'hex'));
  } catch {
    return false;
  }
}

/** The given key, and each earlier one that a trusted key has signed for. */
export function trustedKeys(publicKey: string, successions: Succession[]): Set<string> {
  const trusted = new Set([publicKey]);
  for (const known of trusted) {
    for (const { key, earlier, signature } of successions) {
      if (key === known && isSigned(successionText(earlier), signature, key)) trusted.add(earlier);
    }
  }
  return trusted;
}

type Secrets = Pick<Settings, 'auditKey' | 'previousAuditKey' | 'masterKey' | 'previousMasterKey'>;

/** The one that signs comes first, then those that it may take over from. */
export function signersOf(secrets: Secrets): Signer[] {
  const { auditKey, masterKey, previousAuditKey, previousMasterKey } = secrets;
  if ((auditKey ?? masterKey) === undefined) return [];
  const own = (key?: string): string | undefined => key && serviceKeyOf(key, 'audit');
  return [auditKey, own(masterKey), previousAuditKey, own(previousMasterKey)]
    .filter((secret) => secret !== undefined)
    .map((secret) => new Signer(secret));
}

export interface SigningKeys {
  signer: Signer;
  successions: Succession[];
}

/** Vouches for an earlier key only when given its secret, since the database could be forged. */
export async function openKeys(database: Database, secrets: Secrets): Promise<SigningKeys> {
  const signers = signersOf(secrets);
  const [signer] = signers;
  if (signer === undefined) {
    throw new StartError(
      'The audit service needs TOOLGATE_AUDIT_KEY or TOOLGATE_MASTER_KEY. Make one with: ' +
        'openssl rand -hex 32',
    );
  }
  const _id = SIGNING_KEY_FACT;
  const stored = await database.settle(_id, signer.publicKey);
  if (!signers.some(({ publicKey }) => publicKey === stored)) {
    const [what, name] = secrets.auditKey ? ['audit', 'AUDIT_KEY'] : ['master', 'MASTER_KEY'];
    throw new StartError(
      `The ${what} key is not the one that sealed this database’s audit log. Set TOOLGATE_${name} ` +
        `to the original key, or to change keys, give the original as TOOLGATE_PREVIOUS_${name}.`,
    );
  }
  if (stored !== signer.publicKey) {
    const added = { $addToSet: { successions: signer.succeed(stored) } };
    await database.facts.updateOne({ _id }, { $set: { value: signer.publicKey }, ...added });
  }
  return { signer, successions: (await database.facts.findOne({ _id }))?.successions ?? [] };
}
