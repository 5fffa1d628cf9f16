/** The chunks share the memory of `bytes`. Only the last may be shorter, and none is empty. */
export function cutIntoChunks(bytes: Buffer, chunkBytes: number): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, index) =>
    bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
}

/** Cuts a list into batches of bounded size, in order. An item above the bound stands alone. */
export function cutIntoBatches<Item>(
  items: Item[],
  maxSize: number,
  sizeOf: (item: Item) => number = () => 1,
): Item[][] {
  const batches: Item[][] = [];
  let room = -1;
  for (const item of items) {
    const size = sizeOf(item);
    if (size > room) {
      batches.push([]);
      room = maxSize;
    }
    batches.at(-1)?.push(item);
    room -= size;
  }
  return batches;
}
