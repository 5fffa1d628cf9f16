import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { startPlainServer } from '@toolgate/testing';

/**
 * The suite can send no key, and asks for fixed names. This adds the key and swaps those names for
 * Toolgate's, in both directions. Everything else passes as it is, Host and Origin too.
 */
export function startRenamingProxy(target, key, names) {
  const swap = (json, pairs) =>
    pairs.reduce((swapped, [from, to]) => swapped.replaceAll(`"${from}"`, `"${to}"`), json);
  const inward = Object.entries(names);
  const outward = inward.map(([theirs, ours]) => [ours, theirs]);

  return startPlainServer(async ({ method, headers: given, body }, response) => {
    const { 'content-length': _, ...headers } = { ...given, authorization: `Bearer ${key}` };
    if (headers['mcp-name'] in names) headers['mcp-name'] = names[headers['mcp-name']];
    const passed = request(target, { method, headers }).end(swap(String(body), inward));
    response.on('close', () => response.writableEnded || passed.destroy());
    const [reply] = await once(passed, 'response');

    const { 'content-length': __, ...replyHeaders } = reply.headers;
    response.writeHead(reply.statusCode, replyHeaders);
    if (replyHeaders['content-type'] !== 'text/event-stream') {
      return response.end(swap(await text(reply), outward));
    }
    for await (const chunk of reply.setEncoding('utf8')) response.write(swap(chunk, outward));
    return response.end();
  });
}
