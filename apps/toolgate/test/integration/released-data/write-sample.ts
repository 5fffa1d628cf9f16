// Has a release write a data directory and a backup, and packs them for released-data.test.ts.
// After each release, with NATS 2.9.10 on PATH, whose files every later server opens:
//
//   node dist/write-sample.js <that release's checkout, built> <its name>
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { ServiceName } from '@toolgate/contracts/primitives';
import { freePort, startMongo, startNats } from '@toolgate/servers';
import { secretOf, startMonid, temporaryDirectory, waitFor } from '@toolgate/testing';
import { BODY_STREAM, replaceDatabaseWithDump, withJetStream } from './servers';
import {
  application,
  clientsAt,
  fillWorkspace,
  leaveEventsUnread,
  PAID_ENDPOINT,
  readReplies,
} from './workspace';

const PATIENCE = { timeoutMs: 120_000 };
const TESTS = resolve('apps/toolgate/test');

process.setMaxListeners(ServiceName.options.length * 2);

const [checkout, name] = process.argv.slice(2);
if (!name) throw new Error('Give the built checkout of a release, and a name for its sample.');

const folder = temporaryDirectory();
const dataDir = join(folder, '.toolgate');
const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const env = {
  PATH: [join(folder, 'bin'), process.env.PATH].join(delimiter),
  TOOLGATE_OPERATOR_KEY: secretOf('operator'),
  TOOLGATE_PORT: String(port),
  LOG_LEVEL: 'error',
};

function runRelease(program: string, args: string[], settings = {}) {
  const child = spawn(process.execPath, [resolve(checkout, `dist/${program}.js`), ...args], {
    cwd: folder,
    env: { ...env, ...settings },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  process.on('exit', () => child.kill());
  const ended = once(child, 'exit');
  return { ended, kill: (signal: NodeJS.Signals) => (child.kill(signal), ended) };
}

const readyAt = (port: number) =>
  waitFor(async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok, PATIENCE);

async function writeAsOneProcess() {
  cpSync(
    join(TESTS, 'integration/released-data/notes-server.mjs'),
    join(folder, 'bin/notes-server'),
  );
  // The workspace `acme` is not in this file, since a file's commands are tied to its folder.
  const owner = { id: 'owner', role: 'owner', token: secretOf('owner') };
  const other = { workspace: { id: 'other' }, people: [owner] };
  writeFileSync(join(folder, 'toolgate.yaml'), JSON.stringify(other));
  const toolgate = runRelease('toolgate', ['start']);
  await readyAt(port);

  const as = clientsAt(url);
  const monid = await startMonid([PAID_ENDPOINT]);
  await as('operator').run('config.apply', application(monid.url));
  const facts = await fillWorkspace(url);
  await as('operator').run('config.apply', application());
  await monid.close();

  const replies = await readReplies(url, facts.endedCalls);
  const { mark } = await as('ada').run('audit.checkpoint', {});
  await runRelease('toolgate', ['backup', 'toolgate.backup']).ended;
  await toolgate.kill('SIGTERM');
  return { ...facts, replies, auditMark: mark, application: application() };
}

/** Only as separate processes can some services be dead while others go on. */
async function crashAsServices() {
  const options = { dataDir, onProgress: console.error };
  const [nats, mongo] = await Promise.all([startNats(options), startMongo(options)]);
  writeFileSync(join(folder, 'services.creds'), nats.creds);
  const settings = {
    NATS_URL: nats.url,
    NATS_CREDS: 'services.creds',
    MONGODB_URL: mongo.url,
    TOOLGATE_MASTER_KEY: readFileSync(join(dataDir, 'master.key'), 'utf8').trim(),
  };
  const services = new Map<string, ReturnType<typeof runRelease>>();
  const starts = ServiceName.options.map(async (service) => {
    const healthPort = await freePort();
    const own = { ...settings, TOOLGATE_HEALTH_PORT: String(healthPort) };
    services.set(service, runRelease(service, [], own));
    await readyAt(healthPort);
  });
  await Promise.all(starts);
  const read = () => clientsAt(url)('proven').call('notes__get_note', { text: 'Up' });
  await waitFor(async () => (await read()).result, PATIENCE);

  const kill = async (service: string) => void (await services.get(service).kill('SIGKILL'));
  const unrecorded = await leaveEventsUnread(url, kill);
  await withJetStream(dataDir, async ({ consumers, streams }) => {
    await waitFor(async () => {
      const readers = await consumers.list('TOOLGATE_CALLS').next();
      const behind = readers.filter((each) => each.num_pending + each.num_ack_pending > 0);
      // `stdio` is the connector's reader for commands.
      return ['approval', 'stdio'].every((dead) => behind.some(({ name }) => name === dead));
    });
    await Promise.all(ServiceName.options.map(kill));
    // See `renewBodies`.
    await streams.update(BODY_STREAM, { max_age: 0 });
  });
  await Promise.all([nats.stop(), mongo.stop()]);
  return unrecorded;
}

const facts = await writeAsOneProcess();
const unrecorded = await crashAsServices();
const writtenAt = Date.now();
await replaceDatabaseWithDump(dataDir);
writeFileSync(join(folder, 'facts.json'), JSON.stringify({ ...facts, unrecorded, writtenAt }));

const archive = join(TESTS, `data/${name}.tar.gz`);
const leftOut = ['--exclude=*.log', '--exclude=*.creds'];
execFileSync('tar', ['-czf', archive, ...leftOut, '-C', folder, '.']);
rmSync(folder, { recursive: true });
console.log(`Wrote ${archive}`);
