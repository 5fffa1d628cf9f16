export interface Reply {
  status: number;
  /** For an event stream, the data of its last event. */
  body: string;
}

const HEAD_END = '\r\n\r\n';
const CRLF = '\r\n';
const DATA_FIELD = 'data:';

function sizedBody(wire: string, start: number, length: number): string | undefined {
  if (wire.length > start + length) throw new Error('The server sent more than its reply.');
  return wire.length === start + length ? wire.slice(start) : undefined;
}

function chunkedBody(wire: string, start: number): string | undefined {
  let body = '';
  for (let position = start; ;) {
    const sizeEnd = wire.indexOf(CRLF, position);
    if (sizeEnd < 0) return undefined;
    const size = parseInt(wire.slice(position, sizeEnd), 16);
    if (!(size >= 0)) throw new Error('A chunk of the reply has no size.');
    const dataStart = sizeEnd + CRLF.length;
    position = dataStart + size + CRLF.length;
    if (position > wire.length) return undefined;
    if (size === 0) return body;
    body += wire.slice(dataStart, dataStart + size);
  }
}

/**
 * Notifications and keep-alives may come first; the answer is what ends the stream. A pattern would
 * be slow on a long line, which would count against the targets that answer with a stream.
 */
function lastEventData(stream: string): string {
  const line = stream.split('\n').findLast((each) => each.startsWith(DATA_FIELD));
  return line?.slice(DATA_FIELD.length).trim() ?? '';
}

export function textOf(latin1Bytes: string): string {
  return Buffer.from(latin1Bytes, 'latin1').toString();
}

/**
 * Reads one HTTP/1.1 reply, or gives nothing while a part of it is missing. `wire` is Latin-1, one
 * character for each byte, so that lengths in the reply are lengths in the string.
 */
export function parseReply(wire: string): Reply | undefined {
  const headEnd = wire.indexOf(HEAD_END);
  if (headEnd < 0) return undefined;
  const head = wire.slice(0, headEnd);
  const start = headEnd + HEAD_END.length;

  const length = /\ncontent-length: *(\d+)/i.exec(head)?.[1];
  if (length === undefined && !/\ntransfer-encoding: *chunked/i.test(head)) {
    throw new Error(`The reply has neither a length nor chunks:\n${head}`);
  }
  const bytes = length ? sizedBody(wire, start, Number(length)) : chunkedBody(wire, start);
  if (bytes === undefined) return undefined;

  const text = textOf(bytes);
  const isStream = /\ncontent-type: *text\/event-stream/i.test(head);
  return { status: Number(head.split(' ', 2)[1]), body: isStream ? lastEventData(text) : text };
}
