// A chat whose run pauses on Toolgate's approval card. See docs/approvals.md.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const { TOOLGATE_URL = 'http://127.0.0.1:8080', TOOLGATE_KEY, PORT = 8090 } = process.env;
const [tool, argument] = process.argv.slice(2);
if (!TOOLGATE_KEY || !argument) {
  console.error('Usage: TOOLGATE_KEY=<an agent’s key> node chat.mjs <tool> <its text argument>');
  process.exit(2);
}
const origin = `http://127.0.0.1:${PORT}`;
const page = readFileSync(new URL('chat.html', import.meta.url), 'utf8');

async function askToolgate(path, body) {
  const reply = await globalThis.fetch(TOOLGATE_URL + path, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${TOOLGATE_KEY}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  return reply.json();
}

/** Stands where a model would: it turns each message into one call. */
async function* run(message) {
  let call = await askToolgate('/v1/calls', { tool, arguments: { [argument]: message } });
  if (call.status === 'awaiting_approval') {
    yield { say: 'I need your approval for this.' };
    yield { approval: call.approval.id };
  }
  while (['awaiting_approval', 'running'].includes(call.status)) {
    call = await askToolgate(`/v1/calls/${call.id}?wait=25`);
  }
  yield { say: call.status === 'succeeded' ? 'Done.' : `That did not work. ${call.error.why}` };
}

createServer(async (request, response) => {
  if (request.method !== 'POST') {
    response.setHeader('content-type', 'text/html; charset=utf-8');
    return response.end(page.replace('TOOLGATE_URL', TOOLGATE_URL));
  }
  if (request.headers.origin !== origin) return response.writeHead(403).end();
  const send = (step) => response.write(`${JSON.stringify(step)}\n`);
  try {
    for await (const step of run(await text(request))) send(step);
  } catch {
    send({ say: `Toolgate did not answer at ${TOOLGATE_URL}.` });
  }
  response.end();
}).listen(PORT, '127.0.0.1', () => console.log(`The chat is at ${origin}`));
