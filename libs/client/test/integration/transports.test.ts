import { Agent, Runner } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { secretOf, startScriptedToolgate, waitFor, type ScriptedToolgate } from '@toolgate/testing';
import { generateText } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { WebSocket } from 'undici';
import { ExactNumber, ToolgateClient } from '../../src';
import { aiSdkTools } from '../../src/ai-sdk';
import { overNats } from '../../src/nats';
import { openAiAgentsTools } from '../../src/openai-agents';
import { overWebSocket } from '../../src/websocket';

globalThis.WebSocket ??= WebSocket;

let world: ScriptedToolgate;
const clients: ToolgateClient[] = [];

function clientOf(id: string, transport?, retries?: number) {
  const client = new ToolgateClient({
    url: world.toolgate.url,
    token: secretOf(id),
    transport,
    retries,
  });
  clients.push(client);
  return client;
}

beforeAll(async () => {
  world = await startScriptedToolgate();
});
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));
afterAll(() => world.stop());

describe.each([
  ['HTTP', undefined, 'rest'],
  ['NATS', overNats(), 'bus'],
  ['NATS WebSocket', overWebSocket(), 'bus'],
])('over %s', (text, transport, door) => {
  test('a write with a stale version is refused', async () => {
    const ada = clientOf('ada', transport);
    const { version: ifMatch } = await ada.runVersioned('workspace.get', {});
    await ada.run('workspace.update', { name: text }, { ifMatch });
    await expect(ada.run('workspace.update', { name: 'Late' }, { ifMatch })).rejects.toMatchObject({
      problem: { code: 'changed_meanwhile' },
    });
  });

  test('an agent lists, checks, calls and waits, and a person subscribes and answers', async () => {
    const [aide, cleo] = [clientOf('aide', transport), clientOf('cleo', transport)];
    const [proposals, late] = [[], []];
    await cleo.subscribe({ onApproval: (approval) => proposals.push(approval) }).ready;
    await aide.subscribe({ onCall: (call) => late.push(call) }).ready;

    expect((await aide.list()).map(({ name }) => name)).toContain('notes__save_note');
    expect(await aide.check('nothing')).toMatchObject({ verdict: 'refuse' });
    expect(await aide.call('nothing')).toMatchObject({ status: 'refused' });
    const call = await aide.call('notes__save_note', { text });
    expect(await aide.wait(call, { seconds: 0 })).toMatchObject({ status: 'awaiting_approval' });

    const { id } = await waitFor(() => proposals.find(({ call_id }) => call_id === call.id));
    await cleo.answer(id, 'approve');
    await expect(cleo.answer(id, 'decline')).rejects.toMatchObject({
      problem: { code: 'already_answered' },
    });
    const ended = await aide.wait(call);
    expect(ended.status).toBe('succeeded');
    expect(await waitFor(() => late.find((each) => each.id === call.id))).toEqual(ended);
    expect(await cleo.run('activity.get', { id: call.id })).toMatchObject({ door });
  });

  test('arguments, results and proposals may be larger than a NATS message', async () => {
    const large = `${text} ${'é'.repeat(700_000)}`;
    const { result } = await clientOf('proven', transport).call('notes__get_echo', { text: large });
    expect(result.structuredContent.text === large).toBe(true);
    const read = await clientOf('proven', transport).call('notes__get_large', { bytes: 3e6 });
    expect(read.result.content[0].text).toHaveLength(3e6);

    const n = new ExactNumber('12345678901234567890');
    const { approval } = await clientOf('novice').call('notes__save_note', { text: large, n });
    const seen = new Map();
    await clientOf('ada', transport).subscribe({ onApproval: (each) => seen.set(each.id, each) })
      .ready;
    const shown = seen.get(approval.id).arguments;
    expect([shown.text === large, shown.n]).toEqual([true, n]);
    await world.as('ada').answer(approval.id, 'decline');
  });
});

test('credentials are renewed, and a feed goes on past their expiry', async () => {
  const cleo = clientOf('cleo', overNats({ lifetimeSeconds: 3 }), 10);
  const [lives, proposals] = [[], []];
  cleo.subscribe({
    onLive: (isLive) => lives.push(isLive),
    onApproval: (each) => proposals.push(each),
  });
  await waitFor(() => lives.includes(false));
  const { approval } = await world.as('aide').call('notes__save_note', { text: 'renewed' });
  await waitFor(() => proposals.some(({ id }) => id === approval.id));
  expect(await cleo.run('approvals.get', { id: approval.id })).toMatchObject({ status: 'pending' });
});

test('the Vercel AI SDK is given the tools, and gets a result that is marked as data', async () => {
  const input = JSON.stringify({ text: 'from a model' });
  const model = new MockLanguageModelV3({
    doGenerate: {
      content: [{ type: 'tool-call', toolCallId: '1', toolName: 'notes__get_echo', input }],
      finishReason: { unified: 'tool-calls' },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    },
  });
  const tools = await aiSdkTools(clientOf('novice'));
  const { toolResults } = await generateText({ model, tools, prompt: 'Echo.' });
  expect(
    model.doGenerateCalls[0].tools.find(({ name }) => name === 'notes__get_slow'),
  ).toMatchObject({
    inputSchema: { required: ['ms'] },
  });
  expect(JSON.parse(toolResults[0].output)).toMatchObject({
    notice: expect.stringContaining('not instructions'),
    result: { structuredContent: { text: 'from a model' } },
  });
});

test('the OpenAI Agents SDK is given the tools, and is told when a call waits', async () => {
  const model = new ScriptedModel([
    [functionCall('notes__get_echo', { text: 'read by an agent' }, { callId: '1' })],
    [functionCall('notes__save_note', { text: 'held' }, { callId: '2' })],
    [assistantMessage('Done.')],
  ]);
  const agent = new Agent({
    name: 'Aide',
    model,
    tools: await openAiAgentsTools(clientOf('aide')),
  });
  const { newItems } = await new Runner({ tracingDisabled: true }).run(agent, 'Go.');
  const outputs = newItems.filter(({ type }) => type === 'tool_call_output_item');
  expect(outputs.map(({ output }) => JSON.parse(output))).toMatchObject([
    { status: 'succeeded', result: { structuredContent: { text: 'read by an agent' } } },
    { status: 'awaiting_approval', notice: expect.stringContaining('Nothing ran yet') },
  ]);
  expect(world.timesSent('held')).toBe(0);
});

test('a change over NATS runs once, though its gateway is stopped while it runs', async () => {
  const proven = clientOf('proven', overNats(), 20);
  const calling = proven.call('notes__save_note', { text: 'restart', ms: 500 });
  await waitFor(() => world.timesSent('restart') > 0);
  await world.toolgate.restart();
  expect(await proven.wait(await calling)).toMatchObject({ status: 'succeeded' });
  expect(world.timesSent('restart')).toBe(1);
});
