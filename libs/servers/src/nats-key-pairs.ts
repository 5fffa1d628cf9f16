// The NATS library works a public key out in JavaScript, afresh each of the eight times that one
// token needs it. Each takes 3 ms, and a thousand tokens leave the process 20 MB larger for good.
import { createPrivateKey, createPublicKey, sign, type KeyObject } from 'node:crypto';
import { createUser, type KeyPair } from '@nats-io/jwt';
import { ed25519SeedIn, publicNKey } from './nkey-format';

/** What comes before the seed in an Ed25519 key's PKCS #8 form (RFC 8410). */
const PKCS8_START = Buffer.from('302e020100300506032b657004220420', 'hex');

const seedOf = (pair: KeyPair): string => Buffer.from(pair.getSeed()).toString();

function privateKeyOf(seed: string): KeyObject {
  const der = Buffer.concat([PKCS8_START, ed25519SeedIn(seed)]);
  return createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
}

export function withPublicKeyKept(pair: KeyPair): KeyPair {
  const seed = seedOf(pair);
  const { x } = createPublicKey(privateKeyOf(seed)).export({ format: 'jwk' });
  const publicKey = publicNKey(seed, Buffer.from(x as string, 'base64url'));
  return Object.assign(pair, { getPublicKey: () => publicKey });
}

export function newUser(): KeyPair {
  return withPublicKeyKept(createUser());
}

/** The same pair, which signs with Node's own Ed25519. */
export function asSigner(pair: KeyPair): KeyPair {
  const privateKey = pair.getPrivateKey();
  return Object.assign(withPublicKeyKept(pair), {
    getPrivateKey: () => privateKey,
    sign: signerOfSeed(seedOf(pair)),
  });
}

/** Only signs, and so needs no public key. */
export function signerOfSeed(seed: string): (input: Uint8Array) => Buffer {
  const key = privateKeyOf(seed);
  return (input) => sign(null, input, key);
}
