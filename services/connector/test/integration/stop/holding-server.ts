import { startPlainServer } from '@toolgate/testing';

const tools = [
  ...['get_note', 'save_note', 'save_other'],
  ...['save_blocked', 'save_unlisted', 'save_narrowed', 'save_asking'],
].map((name) => ({
  name,
  inputSchema: { type: 'object' },
  annotations: { destructiveHint: false },
}));

/**
 * An MCP server that keeps each call whose text starts with `held` open until it is released, and
 * answers any call whose text has `busy` in it with 429.
 */
export async function startHoldingServer({ hasSessions = false } = {}) {
  const sent: string[] = [];
  const held: (() => void)[] = [];
  const state = { holdsHandshakes: false, session: 1 };

  const server = await startPlainServer(({ method, body, headers }, response) => {
    if (method !== 'POST') return response.writeHead(405).end();
    const { id, method: asked, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    const session = hasSessions ? { 'mcp-session-id': String(state.session) } : {};
    const answer = (outcome) =>
      response
        .writeHead(200, { 'content-type': 'application/json', ...session })
        .end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));

    if (asked === 'initialize') {
      const serverInfo = { name: 'holding', version: '1' };
      const result = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo };
      return state.holdsHandshakes ? held.push(() => answer({ result })) : answer({ result });
    }
    if (asked === 'tools/list') return answer({ result: { tools } });
    if (asked !== 'tools/call') return answer({ error: { code: -32601, message: 'Not found' } });
    if (hasSessions && headers['mcp-session-id'] !== String(state.session)) {
      return response.writeHead(404).end();
    }

    const { text, retry_after } = params.arguments;
    sent.push(text);
    const finish = () =>
      text.includes('busy')
        ? response.writeHead(429, { 'retry-after': String(retry_after ?? 0) }).end()
        : answer({ result: { content: [] } });
    return text.startsWith('held') ? held.push(finish) : finish();
  });

  return {
    url: server.url,
    stop: server.stop,
    state,
    held,
    timesSent: (text: string) => sent.filter((each) => each === text).length,
    release() {
      state.holdsHandshakes = false;
      for (const finish of held.splice(0)) finish();
    },
  };
}
