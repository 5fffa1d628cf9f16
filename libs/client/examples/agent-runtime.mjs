// An agent runtime on the bus. It makes one call, sees it through any approval, and prints it.
//   TOOLGATE_TOKEN=<agent key> node agent-runtime.mjs files__write_file '{"path":"a","content":"b"}'
// With no tool named, it lists the agent's tools, and then prints its events and late results.
import { stringifyExact, ToolgateClient } from '@toolgate/client';
import { overNats } from '@toolgate/client/nats';

const { TOOLGATE_URL: url = 'http://127.0.0.1:8080', TOOLGATE_TOKEN: token } = process.env;
const [tool, args = '{}'] = process.argv.slice(2);
const client = new ToolgateClient({ url, token, transport: overNats() });
const print = (value) => console.log(stringifyExact(value));

function fail(error) {
  console.error(error.message, error.problem?.next_step ?? '');
  process.exit(1);
}

async function callOnce() {
  let call = await client.call(tool, JSON.parse(args));
  if (call.status === 'awaiting_approval') {
    console.error(`Waiting for a person: ${call.approval.url}`);
  }
  if (['awaiting_approval', 'running'].includes(call.status)) call = await client.wait(call);
  print(call);
  process.exitCode = call.status === 'succeeded' ? 0 : 1;
  await client.close();
}

async function listen() {
  print((await client.list()).map(({ name }) => name));
  await client.subscribe({ onEvent: print, onCall: print, onError: fail }).ready;
  console.error('Listening.');
}

await (tool ? callOnce() : listen()).catch(fail);
