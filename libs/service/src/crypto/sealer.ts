import { parseRounded } from '@toolgate/contracts/json';
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { StartError } from '../environment/settings';

const CIPHER = 'aes-256-gcm';
const FORMAT = 'v1';
const TAG = { authTagLength: 16 };

/** The format, the key's id, and then the nonce, the value, its tag and its place. */
const SEALED = /\bv1\.([0-9a-f]{12})(?:\.[\w-]+){3}\.([\w-]*)/g;

const SERVICE_KEY = /^service-key\.([a-z-]+)\.[0-9a-f]{64}$/;

function expand(key: string, info: string): Buffer {
  return Buffer.from(hkdfSync('sha256', key, 'toolgate', info, 32));
}

/** All that one service needs of the master key. It opens nothing of another's. */
export function serviceKeyOf(key: string, service: string): string {
  const holder = SERVICE_KEY.exec(key)?.[1];
  if (holder === undefined) return `service-key.${service}.${expand(key, service).toString('hex')}`;
  if (holder === service) return key;
  throw new StartError(`The ${service} service was given the key of the ${holder} service.`);
}

function derive(key: string, service: string, purpose: string): Buffer {
  return expand(serviceKeyOf(key, service), purpose);
}

/**
 * Seals one service's secrets, with keys that are derived from the master key for it alone. Keep
 * what must last in records: those are sealed anew when the master key is changed.
 */
export class Sealer {
  /** Tells which master key sealed a value, and gives nothing of it away. */
  readonly keyId: string;
  private readonly keysById = new Map<string, Buffer>();
  private digestKey: Buffer;

  constructor(masterKey: string | undefined, service: string, previousKey?: string) {
    if (masterKey === undefined) {
      throw new StartError(
        `The ${service} service needs TOOLGATE_MASTER_KEY. Make one with: openssl rand -hex 32`,
      );
    }
    const idOf = (key: string): string => derive(key, service, 'id').toString('hex', 0, 6);
    for (const key of [masterKey, previousKey ?? masterKey]) {
      this.keysById.set(idOf(key), derive(key, service, 'seal'));
    }
    this.keyId = idOf(masterKey);
    this.digestKey = derive(masterKey, service, 'digest');
  }

  opens(keyId: string): boolean {
    return this.keysById.has(keyId);
  }

  /** `place` names where the value belongs, so that it cannot be opened when moved elsewhere. */
  seal(value: unknown, place: string): string {
    const nonce = randomBytes(12);
    const key = this.keysById.get(this.keyId) as Buffer;
    const cipher = createCipheriv(CIPHER, key, nonce, TAG).setAAD(Buffer.from(place));
    const sealed = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    const parts = [nonce, sealed, cipher.getAuthTag(), Buffer.from(place)];
    return [FORMAT, this.keyId, ...parts.map((part) => part.toString('base64url'))].join('.');
  }

  open<Value>(text: string, place: string): Value {
    const [, keyId = '', ...parts] = text.split('.');
    const key = this.keysById.get(keyId);
    if (key === undefined) throw new Error('It was sealed with another master key.');
    const [nonce, sealed, tag] = parts.map((part) => Buffer.from(part, 'base64url')) as [
      Buffer,
      Buffer,
      Buffer,
    ];
    const decipher = createDecipheriv(CIPHER, key, nonce, TAG);
    decipher.setAAD(Buffer.from(place)).setAuthTag(tag);
    const opened = Buffer.concat([decipher.update(sealed), decipher.final()]);
    return parseRounded(opened.toString()) as Value;
  }

  /** The text, with each value in it that the previous key sealed now sealed with the present one. */
  resealAllIn(text: string): string {
    return text.replace(SEALED, (sealed, keyId: string, encodedPlace: string) => {
      if (keyId === this.keyId || !this.opens(keyId)) return sealed;
      const place = Buffer.from(encodedPlace, 'base64url').toString();
      return this.seal(this.open(sealed, place), place);
    });
  }

  /** Shows whether a secret has changed, and cannot be used to guess it. */
  digest(value: unknown): string {
    return createHmac('sha256', this.digestKey).update(JSON.stringify(value)).digest('hex');
  }

  sealedDigestKey(): string {
    return this.seal(this.digestKey.toString('hex'), 'digest key');
  }

  /** The digest key is kept when the master key changes, or no stored digest would match again. */
  keepDigestKey(sealed: string): void {
    this.digestKey = Buffer.from(this.open<string>(sealed, 'digest key'), 'hex');
  }
}
