import { connect, type Socket } from 'node:net';
import { FEED_PATH } from '@toolgate/contracts/api';
import { percentile, table } from '../../shared/figures';
import { busCredentials, portOf, publication, signIn } from '../../shared/generator/bus';
import type { Door } from '../../shared/generator/dialects';
import { startEchoToolgate } from '../../shared/targets/echo-toolgate';
import { OWNER_TOKEN, type Toolgate } from '../../shared/targets/toolgate';

const PROPOSALS = 50;
const PATIENCE_MS = 60_000;

type Subscribe = () => Promise<Socket>;

function receives(socket: Socket, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`A subscriber missed "${text}".`)),
      PATIENCE_MS,
    );
    let received = '';
    socket.on('data', function read(chunk) {
      received += chunk.toString('latin1');
      if (!received.includes(text)) return;
      socket.off('data', read);
      clearTimeout(timer);
      resolve();
    });
  });
}

async function subscribed(socket: Socket, request: string): Promise<Socket> {
  socket.write(request);
  await receives(socket, '"type":"ready"');
  return socket;
}

function overEventStream({ port, headers }: Door): Subscribe {
  const request = `GET ${FEED_PATH} HTTP/1.1\r\nHost: bench\r\nAuthorization: ${headers.Authorization}\r\n\r\n`;
  return () => subscribed(connect(port, '127.0.0.1'), request);
}

async function overBus(door: Door): Promise<Subscribe> {
  const credentials = await busCredentials(door);
  return async () => {
    const socket = connect(portOf(credentials), '127.0.0.1');
    const inbox = await signIn(socket, credentials);
    return subscribed(socket, publication(credentials.subjects.subscribe, inbox, '{}'));
  };
}

async function timeProposals(
  { agent, owner }: Toolgate,
  subscribe: Subscribe,
  count: number,
): Promise<string[]> {
  const sockets: Socket[] = [];
  while (sockets.length < count) sockets.push(await subscribe());

  const timesMs: number[] = [];
  for (let index = 0; index < PROPOSALS; index += 1) {
    const text = `Proposal number ${index}.`;
    const reached = Promise.all(sockets.map((socket) => receives(socket, text)));
    const sentAt = performance.now();
    const calling = agent.call('bench__save', { text });
    await reached;
    timesMs.push(performance.now() - sentAt);

    const declined = Promise.all(sockets.map((socket) => receives(socket, '"status":"declined"')));
    const { id, approval } = await calling;
    await owner.answer(approval?.id ?? '', 'decline');
    await Promise.all([declined, agent.wait(id)]);
  }
  for (const socket of sockets) socket.destroy();
  return [0.5, 0.9, 1].map((fraction) => percentile(timesMs, fraction).toFixed(1));
}

/** Times each proposal from the sending of its call until the last subscriber has it. */
export async function fanOut(folder: string, count: number): Promise<void> {
  const toolgate = await startEchoToolgate(folder);
  const asOwner = {
    port: toolgate.port,
    tool: '',
    headers: { Authorization: `Bearer ${OWNER_TOKEN}` },
  };
  const rows = [
    [`${count} subscribers`, 'p50 ms', 'p90 ms', `worst of ${PROPOSALS}`],
    ['Server-sent events', ...(await timeProposals(toolgate, overEventStream(asOwner), count))],
    ['NATS', ...(await timeProposals(toolgate, await overBus(asOwner), count))],
  ];
  console.log(table(rows));
}
