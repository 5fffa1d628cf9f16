const LEAST_DELETIONS_TO_RENEW = 32;

/**
 * A map for thousands of short-lived entries a second. A plain `Map` that has grown old keeps its
 * deleted values alive until the next full collection, and with them all that their calls held.
 */
export class ShortLivedMap<Key, Value> {
  private cells = new Map<Key, { value: Value | undefined }>();
  private deletions = 0;

  get size(): number {
    return this.cells.size;
  }

  get(key: Key): Value | undefined {
    return this.cells.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.cells.set(key, { value });
  }

  delete(key: Key): void {
    const cell = this.cells.get(key);
    if (cell) cell.value = undefined;
    this.cells.delete(key);
    this.deletions += 1;
    if (this.deletions < Math.max(LEAST_DELETIONS_TO_RENEW, this.cells.size)) return;
    // A copy is young again, so the keys that pass through it are freed early too.
    this.cells = new Map(this.cells);
    this.deletions = 0;
  }

  values(): Value[] {
    return [...this.cells.values()].map(({ value }) => value as Value);
  }
}
