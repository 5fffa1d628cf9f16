import fc from 'fast-check';
import { cutIntoBatches, cutIntoChunks } from '../../src/chunks';

const SEEDED = { seed: 16, numRuns: 200 };
const bounds = fc.integer({ min: 1, max: 40 });
const sum = (sizes) => sizes.reduce((total, size) => total + size, 0);

test('chunks join up to the payload, and all but the last are full', () => {
  const holds = fc.property(fc.uint8Array({ size: 'medium' }), bounds, (bytes, chunkBytes) => {
    const chunks = cutIntoChunks(Buffer.from(bytes), chunkBytes);
    expect([...Buffer.concat(chunks)]).toEqual([...bytes]);
    expect(chunks.slice(0, -1).filter(({ length }) => length !== chunkBytes)).toEqual([]);
    expect(chunks.filter(({ length }) => length === 0 || length > chunkBytes)).toEqual([]);
  });
  fc.assert(holds, SEEDED);
});

test('batches keep the order, and each ends only where the next item would not fit', () => {
  const holds = fc.property(fc.array(fc.nat(30)), bounds, (sizes, maxSize) => {
    const batches = cutIntoBatches(sizes, maxSize, (size) => size);
    expect(batches.flat()).toEqual(sizes);
    for (const [index, batch] of batches.entries()) {
      if (sum(batch) > maxSize) expect(batch).toHaveLength(1);
      const [next = Infinity] = batches[index + 1] ?? [];
      expect(sum(batch) + next).toBeGreaterThan(maxSize);
    }
  });
  fc.assert(holds, SEEDED);
});

test('without sizes, the bound is a number of items', () => {
  expect(cutIntoBatches([...'abcde'], 2)).toEqual([['a', 'b'], ['c', 'd'], ['e']]);
});
