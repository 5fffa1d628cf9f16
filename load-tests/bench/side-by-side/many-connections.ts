import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '@toolgate/testing';
import { whole } from '../../shared/figures';
import { startEchoToolgate } from '../../shared/targets/echo-toolgate';
import { startHttpUpstream } from '../../shared/targets/http-upstream';

const CONNECTIONS = 200;
const WATCHED_SECONDS = 5;

/** Times a first start with 200 connections: half work, a quarter refuse and a quarter never answer. */
export async function startWithMany(folder: string): Promise<void> {
  const origin = await startHttpUpstream();
  const refusing = `http://127.0.0.1:${await freePort()}/mcp`;
  const kinds = [`${origin}/mcp`, refusing, `${origin}/mcp`, `${origin}/silent`];
  const urls = Array.from({ length: CONNECTIONS }, (_, index) => [
    `c${index}`,
    kinds[index % kinds.length],
  ]);
  const toolgate = await startEchoToolgate(folder, Object.fromEntries(urls));

  const { items } = await toolgate.owner.run('connections.list', { limit: 1000 });
  const ready = items.filter(({ status }) => status === 'ready').length;
  let megabytes = 0;
  for (let second = 0; second < WATCHED_SECONDS; second += 1) {
    megabytes = Math.max(megabytes, toolgate.residentMegabytes());
    await sleep(1000);
  }
  console.log(
    `Ready after ${toolgate.startSeconds.toFixed(1)} s, with ${ready} of ${items.length} connections working`,
  );
  console.log(
    `Node process: at most ${whole(megabytes)} MB resident in the next ${WATCHED_SECONDS} s`,
  );
}
