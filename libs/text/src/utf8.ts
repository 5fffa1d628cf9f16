/// <reference lib="es2024.arraybuffer" />

const MAX_BYTES_PER_CHARACTER = 3;

/** Its pages take memory only once they are written to. */
const scratch = Buffer.allocUnsafeSlow(1024 * 1024);

/** Like `Buffer.from`, which would first fill the new buffer with zeros. */
export function copyOf(bytes: Uint8Array): Buffer {
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  copy.set(bytes);
  return copy;
}

/** Like `Buffer.from` for texts end to end. That first counts the bytes, which takes most of its time. */
export function toUtf8(texts: string[]): Buffer {
  let bytes = 0;
  for (const text of texts) {
    const mayOverflow = bytes + text.length * MAX_BYTES_PER_CHARACTER > scratch.length;
    if (mayOverflow) return Buffer.from(texts.join(''));
    bytes += scratch.write(text, bytes);
  }
  // Small texts share Node's pool, which costs less than a buffer of their own.
  const encoded = Buffer.allocUnsafe(bytes);
  scratch.copy(encoded, 0, 0, bytes);
  return encoded;
}

/** Like `Buffer.concat(pieces).toString()`, without leaving a buffer for the collector. */
export function fromUtf8(pieces: Buffer[]): string {
  let bytes = 0;
  for (const piece of pieces) {
    if (bytes + piece.length > scratch.length) return Buffer.concat(pieces).toString();
    bytes += piece.copy(scratch, bytes);
  }
  return scratch.toString('utf8', 0, bytes);
}

/**
 * Frees a buffer that outlived a wait, which otherwise only a full collection would. Nothing may
 * still use it, a socket least of all. Node 20 cannot, and leaves it to the collector.
 */
export function free({ buffer, byteLength }: Buffer): void {
  const isShared = byteLength !== buffer.byteLength;
  if (!isShared) (buffer as Partial<Pick<ArrayBuffer, 'transfer'>>).transfer?.(0);
}
