// The NATS library works a public key out afresh, in JavaScript, each of the eight times that one
// token needs it. That would hold the gateway up for 25 ms.
import { createPrivateKey, sign } from 'node:crypto';
import { createUser, fromSeed, type KeyPair } from '@nats-io/jwt';

/** What comes before the seed in an Ed25519 key's PKCS #8 form (RFC 8410). */
const PKCS8_START = Buffer.from('302e020100300506032b657004220420', 'hex');

function withPublicKeyKept(pair: KeyPair): KeyPair {
  const publicKey = pair.getPublicKey();
  return Object.assign(pair, { getPublicKey: () => publicKey });
}

export function newUser(): KeyPair {
  return withPublicKeyKept(createUser());
}

export function signerFrom(seed: string): KeyPair {
  const pair = fromSeed(Buffer.from(seed)) as KeyPair & { getRawSeed(): Uint8Array };
  const der = Buffer.concat([PKCS8_START, pair.getRawSeed()]);
  const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  const privateKey = pair.getPrivateKey();
  return Object.assign(withPublicKeyKept(pair), {
    getPrivateKey: () => privateKey,
    sign: (input: Uint8Array) => sign(null, input, key),
  });
}
