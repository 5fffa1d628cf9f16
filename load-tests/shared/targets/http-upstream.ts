import { freePort } from '@toolgate/testing';
import { ECHO_SERVER, startNode } from './node-process';

/** Starts the echo server over Streamable HTTP, and gives its origin. */
export async function startHttpUpstream(): Promise<string> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  await startNode([ECHO_SERVER[1], String(port)], () => fetch(`${origin}/mcp`).then(Boolean));
  return origin;
}
