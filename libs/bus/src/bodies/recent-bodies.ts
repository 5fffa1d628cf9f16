/** Under the heaviest traffic, audit takes a body before this many more bytes have come. */
const RING_BYTES = 192 * 1024 * 1024;

/** About as long as a call needs its body. Wrapping this often keeps unused pages out of memory. */
const LAP_MS = 2000;

interface Place {
  start: number;
  end: number;
}

/**
 * Copies of the bodies that this process stored last, so that it need not fetch them back. They
 * lie in one ring, since the collector would be slow to free as many buffers.
 */
export class RecentBodies {
  private readonly ring: Buffer;
  private thisLap = new Map<string, Place>();
  private lastLap = new Map<string, Place>();
  private written = 0;
  private lapStartedAt = 0;

  constructor(bytes: number = RING_BYTES) {
    this.ring = Buffer.allocUnsafeSlow(bytes);
  }

  keep(id: string, bytes: Buffer, now: number): void {
    if (bytes.length > this.ring.length) return;
    if (this.written + bytes.length > this.ring.length || now - this.lapStartedAt > LAP_MS) {
      this.lastLap = this.thisLap;
      this.thisLap = new Map();
      this.written = 0;
      this.lapStartedAt = now;
    }
    const start = this.written;
    this.written += bytes.copy(this.ring, start);
    this.thisLap.set(id, { start, end: this.written });
  }

  /** A view of the ring, which the next `keep` may overwrite. */
  find(id: string): Buffer | undefined {
    const older = this.lastLap.get(id);
    const place = older && older.start >= this.written ? older : this.thisLap.get(id);
    return place && this.ring.subarray(place.start, place.end);
  }
}
