// A terminal approval UI on the bus. It shows each proposal that you may answer, as it comes.
//   TOOLGATE_TOKEN=<your token> node approval-ui.mjs
import { createInterface } from 'node:readline';
import { stringifyExact, ToolgateClient } from '@toolgate/client';
import { overNats } from '@toolgate/client/nats';

const { TOOLGATE_URL: url = 'http://127.0.0.1:8080', TOOLGATE_TOKEN: token } = process.env;
const client = new ToolgateClient({ url, token, transport: overNats() });
const HELP = 'Type "approve 1" or "decline 1 <reason>". Ctrl-D quits.';

/** An answer names its proposal by number, so it cannot land on one that has just arrived. */
const ids = [];

/** Agents write the arguments, and must not be able to redraw the terminal or reorder its text. */
function say(...lines) {
  const escape = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;
  console.log(lines.map((line) => line.replaceAll(/[\p{Cc}\p{Cf}]/gu, escape)).join('\n'));
}

function show(approval) {
  if (!ids.includes(approval.id)) ids.push(approval.id);
  const label = `[${ids.indexOf(approval.id) + 1}]`;
  if (approval.status !== 'pending') {
    return say(`${label} ${approval.call_status ?? approval.status}`);
  }
  const args = stringifyExact(approval.arguments, 2).split('\n');
  say(`${label} ${approval.summary}`, ...[approval.why, ...args].map((line) => `    ${line}`));
}

async function answer(line) {
  const [, verdict, number, reason] =
    /^(approve|decline) +(\d+)(?: +(.+))?$/.exec(line.trim()) ?? [];
  const id = ids[number - 1];
  if (id === undefined) return say(HELP);
  await client.answer(id, verdict, { reason }).catch((error) => say(error.message));
}

client.subscribe({
  onApproval: show,
  onRemoved: (id) => say(`[${ids.indexOf(id) + 1}] is no longer yours to answer`),
  onLive: (isLive) => say(isLive ? HELP : 'Reconnecting…'),
  onError({ problem }) {
    console.error(problem.why, problem.next_step);
    process.exit(1);
  },
});
for await (const line of createInterface({ input: process.stdin })) await answer(line);
await client.close();
