import fc from 'fast-check';
import { parseReply } from '../../shared/generator/reply-parser';

const onWire = (text) => Buffer.from(text).toString('latin1');

const sized = (text, type = 'application/json') =>
  `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\ncontent-length: ${onWire(text).length}\r\n\r\n${onWire(text)}`;

function chunked(text, chunkSize, type = 'application/json') {
  let wire = `HTTP/1.1 200 OK\r\ncontent-type: ${type}\r\nTransfer-Encoding: chunked\r\n\r\n`;
  for (let rest = onWire(text); rest; rest = rest.slice(chunkSize)) {
    const chunk = rest.slice(0, chunkSize);
    wire += `${chunk.length.toString(16)}\r\n${chunk}\r\n`;
  }
  return `${wire}0\r\n\r\n`;
}

test('a reply is read when its last byte has come, and no sooner', () => {
  const piece = fc.constantFrom('a', 'é', '🙂', '\r\n', '0\r\n\r\n', 'content-length: 1');
  const bodies = fc.array(piece).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(bodies, fc.integer({ min: 1, max: 40 }), (body, chunkSize) => {
      for (const wire of [sized(body), chunked(body, chunkSize)]) {
        const early = [...wire].map((_, length) => parseReply(wire.slice(0, length)));
        expect(early.filter(Boolean)).toEqual([]);
        expect(parseReply(wire)).toEqual({ status: 200, body });
      }
    }),
    { seed: 1 },
  );
});

test.each([
  ['one event', 'event: message\ndata: {"id":1}\n\n'],
  ['bare data', 'data:{"id":1}\n\n'],
  ['CRLF', 'event: message\r\ndata: {"id":1}\r\n\r\n'],
  ['earlier events', ': alive\n\nid: 7\ndata: \n\ndata: {"method":"x"}\n\ndata: {"id":1}\n\n'],
])('an event stream with %s gives its last data', (_, stream) => {
  expect(parseReply(chunked(stream, 5, 'text/event-stream'))?.body).toBe('{"id":1}');
  expect(parseReply(sized(stream, 'text/event-stream'))?.body).toBe('{"id":1}');
});

test('the status of a refusal is kept', () => {
  const wire = 'HTTP/1.1 429 Too Many Requests\r\nContent-Length: 0\r\n\r\n';
  expect(parseReply(wire)).toEqual({ status: 429, body: '' });
});

test.each([
  ['HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{}', 'neither a length nor chunks'],
  ['HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n', 'has no size'],
  [`${sized('{}')}extra`, 'more than its reply'],
])('%j is an error', (wire, message) => {
  expect(() => parseReply(wire)).toThrow(message);
});
