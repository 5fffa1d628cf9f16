import { approve } from '@toolgate/contracts/approval';
import type { Call } from '@toolgate/contracts/calls';
import type { ConfigInput } from '@toolgate/contracts/config';
import { getCall } from '@toolgate/contracts/gateway';
import { HOUR_MS } from '@toolgate/contracts/primitives';
import {
  openBackstage,
  roomyConnection,
  secretOf,
  startHttpToolServer,
  startToolgate,
  waitFor,
} from '@toolgate/testing';

let toolgate, server, backstage;
const as = (id: string) => toolgate.as(secretOf(id));
const collection = (name: string) => backstage.database.collection(name);

beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
  const inputSchema = { type: 'object', properties: { output_path: { type: 'string' } } };
  server.setTools([{ name: 'get_page', inputSchema }]);
  const mcp = { url: server.url };
  const read = { id: 'read', tool: 'notes__get_echo', arguments: { text: { $cel: 'input.text' } } };
  const config: ConfigInput = {
    workspace: { id: 'acme' },
    people: [{ id: 'ada', role: 'owner' }],
    agents: [{ id: 'scout' }, { id: 'proven', level: 4 }],
    connections: [
      roomyConnection('notes', mcp),
      roomyConnection('guarded', mcp, { tools: { get_echo: { mode: 'needs_approval' } } }),
    ],
    workflows: [{ id: 'look', agent: 'scout', steps: [read] }],
  };
  toolgate = await startToolgate({ config });
  backstage = await openBackstage(toolgate.env);
});

afterAll(async () => {
  await backstage.close();
  await toolgate.stop();
  await server.stop();
});

const collect = (id: string): Promise<Call> => as('scout').run(getCall, { id, wait: 5 });
const hasSucceeded = (id: string) =>
  waitFor(async () => (await collect(id)).status === 'succeeded');

async function passAnHour() {
  const brief = { expires_at: { $exists: true } };
  await collection('audit_bodies').updateMany(brief, { $set: { expires_at: new Date() } });
}

async function approvedRead(text: string): Promise<string> {
  const call = await as('scout').call('guarded__get_echo', { text });
  await as('ada').run(approve, { id: call.approval.id });
  await hasSucceeded(call.id);
  return call.id;
}

async function joinedRead(text: string): Promise<string> {
  const first = await as('scout').call('guarded__get_echo', { text });
  await as('scout').call('guarded__get_echo', { text });
  await as('ada').run(approve, { id: first.approval.id });
  await hasSucceeded(first.id);
  const retry = await collection('audit_calls').findOne({ joined: first.id });
  return retry._id.split(' ')[1];
}

async function workflowRead(text: string): Promise<string> {
  const { id } = await as('ada').run('workflows.start', { id: 'look', input: { text } });
  return waitFor(async () => {
    const { status, steps } = await as('ada').run('workflows.runs.get', { id });
    return status === 'succeeded' && steps[0].call_id;
  });
}

async function taskRead(text: string): Promise<string> {
  const name = 'notes__get_slow';
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {
      extensions: { 'io.modelcontextprotocol/tasks': {} },
    },
  };
  const params = { name, arguments: { text, ms: 1500 }, _meta };
  const { text: reply } = await toolgate.fetch('/mcp', {
    token: secretOf('scout'),
    headers: { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': name },
    body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
  });
  const { taskId } = JSON.parse(reply).result;
  await hasSucceeded(taskId);
  return taskId;
}

const COLLECTED_LATER = { approvedRead, joinedRead, workflowRead, taskRead };

describe('a read’s result', () => {
  test.each(Object.keys(COLLECTED_LATER))('outlasts the hour after %s', async (kind) => {
    const id = await COLLECTED_LATER[kind](kind);
    await passAnHour();
    expect(await collect(id)).toMatchObject({ result: { structuredContent: { text: kind } } });
  });

  test('that an earlier release stored for an hour is kept, and its neighbour is not', async () => {
    const lasting = [await approvedRead('stored before'), await workflowRead('stored before')];
    const { id: handedOver } = await as('scout').call('notes__get_echo', { text: 'handed over' });
    await collect(handedOver);
    await toolgate.kill('toolgate', { signal: 'SIGTERM' });
    for (const id of lasting) {
      const { result } = await collection('audit_calls').findOne({ _id: `acme ${id}` });
      const expires_at = new Date(Date.now() + HOUR_MS / 2);
      const asBrief = { $set: { expires_at }, $unset: { kept_at: true } };
      await collection('audit_bodies').updateOne({ _id: `${result.split(':')[0]}:0` }, asBrief);
    }
    await collection('audit_facts').updateOne({ _id: 'format' }, { $set: { value: 1 } });
    await toolgate.restart();

    await passAnHour();
    for (const id of lasting) {
      expect((await collect(id)).result.structuredContent).toEqual({ text: 'stored before' });
    }
    expect(await collect(handedOver)).toMatchObject({ result_erased: true });
  });

  test('is kept if the call saved a file, as any change’s is', async () => {
    const saving = await as('proven').call('notes__get_page', { output_path: 'a.txt' });
    const reading = await as('proven').call('notes__get_page');
    const recorded = ({ id }: Call) => as('proven').run(getCall, { id, wait: 5 });
    expect(await recorded(reading)).toHaveProperty('result');
    await passAnHour();
    expect(await recorded(reading)).toMatchObject({ result_erased: true });
    expect((await recorded(saving)).result.structuredContent).toEqual({ output_path: 'a.txt' });
  });

  test('goes within the hour if its caller was handed it', async () => {
    const { id } = await as('scout').call('notes__get_echo', { text: 'at once' });
    expect(await collect(id)).toHaveProperty('result');
    await passAnHour();
    expect(await collect(id)).toMatchObject({ result_erased: true });
  });
});
