import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { ToolgateError } from '@toolgate/contracts/errors';

/** One of OWASP's equivalent settings for scrypt. It takes 32 MiB. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };
const SCHEME = `scrypt-${COST.N}-${COST.r}-${COST.p}`;
const KEY_BYTES = 32;
const MAX_WAITING = 32;

let waiting = 0;
let turn: Promise<unknown> = Promise.resolve();

function runScrypt(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards compose the same accented letter in different ways.
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

/** One at a time, so that a rush of sign-ins cannot take the threads and cores that calls need. */
function derive(password: string, salt: string): Promise<Buffer> {
  if (waiting >= MAX_WAITING) {
    throw new ToolgateError('unavailable', { why: 'Too many people are signing in at once.' });
  }
  waiting += 1;
  const key = turn.then(() => runScrypt(password, salt)).finally(() => (waiting -= 1));
  turn = key.catch(() => undefined);
  return key;
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return [SCHEME, salt, (await derive(password, salt)).toString('hex')].join('.');
}

/** Takes as long without a hash, so that the time does not tell who has a password. */
export async function matchesHash(password: string, hash: string | undefined): Promise<boolean> {
  const [, salt = '', expected] = hash?.split('.') ?? [];
  const key = await derive(password, salt);
  return expected !== undefined && timingSafeEqual(key, Buffer.from(expected, 'hex'));
}
