import fc from 'fast-check';
import { replyIdAt } from '../../../../src/kinds/mcp/incoming';
import { edgesOf, LineReader } from '../../../../src/kinds/mcp/line-reader';
import { createScrub } from '../../../../src/kinds/mcp/scrub';
import { secretRemover } from '../../../../src/redaction/secret-remover';

const SEEDED = { seed: 1, numRuns: 200 };

it('finds the same lines, and the edges of long ones, however the bytes are cut', () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 300, size: 'max' });
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 2000 }), (lines, step) => {
    const found = [];
    const keep = (item) => found.push(item);
    const reader = new LineReader(600, keep, keep);
    const bytes = Buffer.from(lines.join('\n'));
    for (let at = 0; at < bytes.length; at += step) reader.feed(bytes.subarray(at, at + step));
    reader.endLine();

    expect(found).toEqual(
      lines.map((text) => {
        const own = Buffer.from(text);
        if (own.length <= 600) return text;
        return { head: `${own.subarray(0, 256)}`, tail: `${own.subarray(-256)}` };
      }),
    );
  });
  fc.assert(property, SEEDED);
});

it("never takes an id inside a result for the reply's own", () => {
  const order = fc.shuffledSubarray(['jsonrpc', 'id', 'result'], { minLength: 3 });
  const property = fc.property(order, fc.jsonValue(), fc.boolean(), (keys, inner, idFirst) => {
    const result = idFirst ? { id: 8, result: inner } : { result: inner, id: 8 };
    const members = { jsonrpc: '2.0', id: 7, result };
    const reply = JSON.stringify(Object.fromEntries(keys.map((key) => [key, members[key]])));
    expect(replyIdAt(edgesOf(reply))).toBe(7);
  });
  fc.assert(property, SEEDED);
});

it('hides a secret as written, in JSON and in a URL, also where the text is cut', () => {
  const property = fc.property(fc.string(), fc.integer({ min: 960, max: 1000 }), (middle, at) => {
    const secret = `QQQQ${middle}QQQQ`;
    const scrub = createScrub({ hide: secretRemover(['', secret]).fromText });
    for (const spelling of [secret, JSON.stringify(secret), encodeURIComponent(secret)]) {
      expect(scrub(`${'é'.repeat(at)}${spelling}`)).not.toContain('Q');
    }
  });
  fc.assert(property, SEEDED);
});
