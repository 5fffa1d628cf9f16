import { fromUtf8 } from '@toolgate/text';

const LINE_FEED = 10;
const EDGE_BYTES = 256;

/** The two ends of a text that was too long to keep. */
export interface Edges {
  head: string;
  tail: string;
}

export function edgesOf(text: string): Edges {
  return { head: text.slice(0, EDGE_BYTES), tail: text.slice(-EDGE_BYTES) };
}

/** Cuts bytes into lines in linear time, and keeps only the edges of a line past `maxBytes`. */
export class LineReader {
  private pieces: Buffer[] = [];
  private bytes = 0;
  private skipped: { head: Buffer; tail: Buffer } | undefined;

  constructor(
    private readonly maxBytes: number,
    private readonly onLine: (line: string) => void,
    private readonly onOversized: (edges: Edges) => void,
  ) {}

  feed(chunk: Buffer): void {
    let start = 0;
    while (start < chunk.length) {
      const end = chunk.indexOf(LINE_FEED, start);
      if (end === -1) return this.keep(chunk.subarray(start));
      if (this.bytes === 0 && end - start <= this.maxBytes) {
        this.onLine(chunk.toString('utf8', start, end));
      } else {
        this.keep(chunk.subarray(start, end));
        this.endLine();
      }
      start = end + 1;
    }
  }

  /** Hands over what has come since the last line feed, if anything. */
  endLine(): void {
    const { pieces, bytes, skipped } = this;
    this.pieces = [];
    this.bytes = 0;
    this.skipped = undefined;
    if (skipped) this.onOversized({ head: skipped.head.toString(), tail: skipped.tail.toString() });
    else if (bytes > 0) this.onLine(fromUtf8(pieces));
  }

  private keep(piece: Buffer): void {
    this.bytes += piece.length;
    this.pieces.push(piece);
    if (this.bytes <= this.maxBytes) return;

    const head = this.skipped?.head ?? Buffer.concat(this.pieces, Math.min(this.bytes, EDGE_BYTES));
    const ends = this.pieces.slice(-EDGE_BYTES).map((last) => last.subarray(-EDGE_BYTES));
    const tail = Buffer.concat(ends).subarray(-EDGE_BYTES);
    this.skipped = { head, tail };
    this.pieces = [tail];
  }
}
