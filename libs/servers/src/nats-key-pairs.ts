// The NATS library works a public key out afresh, in JavaScript, each of the eight times that one
// token needs it. That takes 25 ms, and leaves the process 10 MB larger for good.
import { createPrivateKey, sign } from 'node:crypto';
import { createUser, type KeyPair } from '@nats-io/jwt';

/** What comes before the seed in an Ed25519 key's PKCS #8 form (RFC 8410). */
const PKCS8_START = Buffer.from('302e020100300506032b657004220420', 'hex');

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** In the NKey format, a seed is base32 of two bytes for its type, the key's 32, and a checksum. */
function ed25519SeedIn(seed: string): Buffer {
  const bits = [...seed].map((digit) => BASE32.indexOf(digit).toString(2).padStart(5, '0'));
  const bytes = bits.join('').match(/.{8}/g) ?? [];
  return Buffer.from(bytes.slice(2, 34).map((byte) => parseInt(byte, 2)));
}

export function withPublicKeyKept(pair: KeyPair): KeyPair {
  const publicKey = pair.getPublicKey();
  return Object.assign(pair, { getPublicKey: () => publicKey });
}

export function newUser(): KeyPair {
  return withPublicKeyKept(createUser());
}

/** The same pair, which signs with Node's own Ed25519. */
export function asSigner(pair: KeyPair): KeyPair {
  const seed = Buffer.from(pair.getSeed()).toString();
  const privateKey = pair.getPrivateKey();
  return Object.assign(withPublicKeyKept(pair), {
    getPrivateKey: () => privateKey,
    sign: signerOfSeed(seed),
  });
}

/** Only signs, and so needs no public key. */
export function signerOfSeed(seed: string): (input: Uint8Array) => Buffer {
  const der = Buffer.concat([PKCS8_START, ed25519SeedIn(seed)]);
  const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  return (input) => sign(null, input, key);
}
