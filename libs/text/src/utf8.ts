const MAX_BYTES_PER_CHARACTER = 3;

/** Its pages take memory only once they are written to. */
const scratch = Buffer.allocUnsafeSlow(1024 * 1024);

/** Like `Buffer.from` for texts end to end. That first counts the bytes, which takes most of its time. */
export function toUtf8(...texts: string[]): Buffer {
  let bytes = 0;
  for (const text of texts) {
    const mayOverflow = bytes + text.length * MAX_BYTES_PER_CHARACTER > scratch.length;
    if (mayOverflow) return Buffer.from(texts.join(''));
    bytes += scratch.write(text, bytes);
  }
  return Buffer.from(scratch.subarray(0, bytes));
}
