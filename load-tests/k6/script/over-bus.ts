import execution from 'k6/execution';
import { nthTool } from '../../shared/targets/tool-names';
import { callBody, echoes, textField } from './arguments';
import { NatsSocket } from './nats-socket';
import { plan, type Tally } from './tally';

const PATIENCE_MS = 40_000;
const SIGN_IN_ATTEMPTS = 3;

const pause = (ms: number): Promise<void> => new Promise((resume) => setTimeout(resume, ms));

/** NATS gives a connection two seconds to sign in, and its clients try again if they miss that. */
async function signIn(
  agent: number,
  onReply: (turn: number, body: string) => void,
  attempt: number = 1,
): Promise<NatsSocket> {
  const socket = new NatsSocket(agent, onReply);
  try {
    await socket.signedIn;
    return socket;
  } catch (error) {
    socket.close();
    if (attempt === SIGN_IN_ATTEMPTS) throw error;
    console.warn(`Signing in to the bus again, after: ${String(error)}`);
    return signIn(agent, onReply, attempt + 1);
  }
}

/**
 * An iteration of k6 cannot outlast its sockets, so one iteration holds a socket for each agent and
 * keeps the arrival rate itself. A call is timed from when it was due, not from when it was sent.
 */
export async function overBus(tally: Tally): Promise<void> {
  const { rate, seconds } = tally.stage;
  const { instance } = execution;
  const now = (): number => instance.currentTestRunDuration;
  const open = new Map<number, { field: string; dueAt: number }>();

  function onReply(turn: number, body: string): void {
    const call = open.get(turn);
    open.delete(turn);
    if (call) tally.time(turn, now() - call.dueAt);
    tally.countCall(body);
    tally.verify(call !== undefined && echoes(body, call.field), body);
  }

  const sockets: NatsSocket[] = [];
  try {
    while (sockets.length < plan.agents) sockets.push(await signIn(sockets.length, onReply));
    const startedAt = now();
    for (let turn = 0; turn < rate * seconds; turn += 1) {
      const dueAt = startedAt + (turn * 1000) / rate;
      while (now() < dueAt) await pause(Math.ceil(dueAt - now()));
      const field = textField(tally.stage, turn);
      open.set(turn, { field, dueAt });
      sockets[turn % plan.agents]?.call(turn, callBody(nthTool('read', turn, plan.tools), field));
    }
    for (const until = now() + PATIENCE_MS; open.size > 0 && now() < until;) await pause(10);
    open.forEach(() => tally.verify(false, 'None came.'));
  } finally {
    sockets.forEach((socket) => socket.close());
  }
}
