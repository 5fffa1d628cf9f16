// Runs a deployment's rendered commands and environments as local processes, on loopback.
import { execFile, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { findProgram, type ProgramName } from '@toolgate/servers';
import { freePort, runProgram, temporaryDirectory, testServers, waitFor } from '@toolgate/testing';
import { parse } from 'dotenv';
import { toolgate } from './command';

export const CHECKOUT = fileURLToPath(new URL('../../../..', import.meta.url));

export async function tool(name: ProgramName, args: string[], env = {}) {
  const options = { cwd: CHECKOUT, env: { ...process.env, ...env } };
  return (await promisify(execFile)(await findProgram(name, console.error), args, options)).stdout;
}

export interface Container {
  command: string[];
  env: Record<string, string>;
}

export interface Rendered {
  services: Record<string, Container>;
  database: Container;
  apply: Container;
  /** The text of what is mounted at /config/toolgate.yaml. */
  config: string;
}

export const readEnv = (secrets: string, name: string) =>
  parse(readFileSync(join(secrets, `${name}.env`)));

async function startNatsFrom(secrets: string, extra: string) {
  const [port, http, websocket] = await Promise.all([freePort(), freePort(), freePort()]);
  const settings = readFileSync(join(CHECKOUT, 'deploy/nats.conf'), 'utf8')
    .replace('0.0.0.0:4222', `127.0.0.1:${port}`)
    .replace('127.0.0.1:8222', `127.0.0.1:${http}`)
    .replace('0.0.0.0:8443', `127.0.0.1:${websocket}`)
    .replace('/data', join(secrets, 'data'));
  writeFileSync(join(secrets, 'nats.conf'), `${settings}\n${extra}`);
  const program = await findProgram('nats-server', console.error);
  const child = spawn(program, ['--config', join(secrets, 'nats.conf')]);
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  await waitFor(() => log.includes('Server is ready') || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(log);
  return { port, websocket, child, log: () => log };
}

export async function deploy(
  render: (secrets: string) => Promise<Rendered>,
  { env: added = {}, natsSettings = '', files = {} as Record<string, string> } = {},
) {
  const secrets = temporaryDirectory();
  const servers = await testServers();
  const { MONGODB_URL } = servers.env;
  const made = await toolgate(['deploy', 'secrets', '--out', secrets], { env: { MONGODB_URL } });
  if (made.code !== 0) throw new Error(made.stderr);
  const [rendered, nats, port] = await Promise.all([
    render(secrets),
    startNatsFrom(secrets, natsSettings),
    freePort(),
  ]);
  const mounts = { ...files, '/config/toolgate.yaml': join(secrets, 'toolgate.yaml') };
  writeFileSync(mounts['/config/toolgate.yaml'], rendered.config);

  const local = (text: string) =>
    (mounts[text] ?? text)
      .replace(/^0\.0\.0\.0$/, '127.0.0.1')
      .replace('//nats:4222', `//127.0.0.1:${nats.port}`)
      .replace('//nats:8443', `//127.0.0.1:${nats.websocket}`)
      .replace('//127.0.0.1:8080', `//127.0.0.1:${port}`);
  const envOf = ({ env }: Container) =>
    Object.fromEntries(Object.entries(env).map(([name, value]) => [name, local(value)]));

  const started = [];
  function run(container: Container, more = {}) {
    const [, script, ...args] = container.command;
    const env = { ...envOf(container), ...more };
    const program = runProgram(basename(script, '.js'), args.map(local), { env });
    started.push(program);
    return program;
  }

  const logs = () => started.map((program) => program.stdout() + program.stderr()).join('');
  async function stop() {
    await Promise.all(started.map((program) => program.kill('SIGKILL')));
    nats.child.kill('SIGKILL');
    await servers.stop();
  }

  async function finish(job: Container) {
    const program = run(job);
    const hasEnded = Promise.race(started.slice(1).map(({ ended }) => ended));
    if ((await Promise.race([program.ended, hasEnded])) === 0) return program.stdout();
    await stop();
    throw new Error(logs() + nats.log());
  }

  const services = {};
  async function startService(name: string) {
    const health = await freePort();
    const ports = { TOOLGATE_HEALTH_PORT: String(health), TOOLGATE_PORT: String(port) };
    const program = run(rendered.services[name], { ...ports, ...added });
    services[name] = { program, health: `http://127.0.0.1:${health}` };
  }

  await finish(rendered.database);
  await Promise.all(Object.keys(rendered.services).map(startService));
  const applied = await finish(rendered.apply);
  return {
    url: `http://127.0.0.1:${port}`,
    secrets,
    rendered,
    applied,
    services,
    nats,
    envOf,
    logs,
    startService,
    stop,
  };
}

/** Uses the link that the job printed, as its owner would. */
export async function setFirstPassword({ url, applied }: { url: string; applied: string }) {
  const link = new URL(/^link owner (\S+)$/m.exec(applied)[1]);
  expect(link.origin).toBe(url);
  return fetch(`${url}/v1/password`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: url },
    body: JSON.stringify({
      email: 'owner@example.com',
      link_token: link.hash.slice(1),
      password: 'seven quiet lanterns',
    }),
  });
}
