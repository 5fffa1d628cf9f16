/** How much argument text one page, transaction or round of publishing holds in memory. */
const MAX_SLICE_BYTES = 8 * 1024 * 1024;

/** Cuts a list into runs of bounded size, in order. An item above the bound stands alone. */
export function intoSlices<Item>(items: Item[], bytesOf: (item: Item) => number): Item[][] {
  const slices: Item[][] = [];
  let room = -1;
  for (const item of items) {
    const bytes = bytesOf(item);
    if (bytes > room) {
      slices.push([]);
      room = MAX_SLICE_BYTES;
    }
    slices.at(-1)?.push(item);
    room -= bytes;
  }
  return slices;
}
