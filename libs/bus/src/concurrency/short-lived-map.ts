/**
 * A map for thousands of short-lived entries a second. A plain `Map` that has grown old keeps its
 * deleted values alive until the next full collection, and with them all that their calls held.
 */
export class ShortLivedMap<Key, Value> {
  private readonly cells = new Map<Key, { value: Value | undefined }>();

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
  }

  values(): Value[] {
    return [...this.cells.values()].map(({ value }) => value as Value);
  }
}
