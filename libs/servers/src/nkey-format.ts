// An NKey is base32 of its type, 32 bytes of key and a checksum. The NATS library exports no codec.
const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
const XMODEM_POLYNOMIAL = 0x1021;

/** Reads numbers of `from` bits as one row of bits, and cuts that into numbers of `to` bits. */
function regroup(numbers: number[], from: number, to: number): number[] {
  const bits = numbers.map((number) => number.toString(2).padStart(from, '0')).join('');
  const groups = bits.match(new RegExp(`.{${to}}`, 'g')) ?? [];
  return groups.map((group) => parseInt(group, 2));
}

/** CRC-16/XMODEM, low byte first. */
function checksumOf(bytes: number[]): number[] {
  let sum = 0;
  for (const byte of bytes) {
    sum ^= byte << 8;
    for (let bit = 0; bit < 8; bit += 1) {
      sum = ((sum << 1) ^ (sum & 0x8000 ? XMODEM_POLYNOMIAL : 0)) & 0xffff;
    }
  }
  return [sum & 0xff, sum >> 8];
}

/** A seed's type takes two bytes. */
export function ed25519SeedIn(seed: string): Buffer {
  const digits = [...seed].map((letter) => BASE32.indexOf(letter));
  return Buffer.from(regroup(digits, 5, 8).slice(2, 34));
}

/** A public key starts with the letter that comes second in its seed, such as U for a user. */
export function publicNKey(seed: string, ed25519Key: Buffer): string {
  const bytes = [BASE32.indexOf(seed.charAt(1)) << 3, ...ed25519Key];
  const digits = regroup([...bytes, ...checksumOf(bytes)], 8, 5);
  return digits.map((digit) => BASE32.charAt(digit)).join('');
}
