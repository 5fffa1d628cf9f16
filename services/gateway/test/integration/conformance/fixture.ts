import { setTimeout as sleep } from 'node:timers/promises';
import { startPlainServer } from '@toolgate/testing';

const text = (words) => ({ type: 'text', text: words });
const say = (words) => ({ content: [text(words)] });
const IMAGE = { type: 'image', mimeType: 'image/png', data: 'iVBORw0KGgo=' };
const AUDIO = { type: 'audio', mimeType: 'audio/wav', data: 'UklGRg==' };
const RESOURCE = {
  type: 'resource',
  resource: { uri: 'test://embedded-resource', mimeType: 'text/plain', text: 'Embedded' },
};

/** Toolgate makes a task of a call that takes over a second. */
const LONG_ENOUGH_MS = 1400;

/** One is turned off each time that the suite asks for a change of the list. */
export const SPARE_TOOLS = ['spare_1', 'spare_2', 'spare_3'];

const RICH_SCHEMA = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { $anchor: 'addressDef', type: 'object' } },
  properties: { address: { $ref: '#/$defs/address' }, contactMethod: {}, phone: {}, email: {} },
  allOf: [{ anyOf: [{ required: ['phone'] }, { required: ['email'] }] }],
  if: { properties: { contactMethod: { const: 'phone' } }, required: ['contactMethod'] },
  then: { required: ['phone'] },
  else: { required: ['email'] },
  additionalProperties: false,
};

function toolsOf(changeToolList) {
  return {
    test_simple_text: () => say('Simple'),
    test_image_content: () => ({ content: [IMAGE] }),
    test_audio_content: () => ({ content: [AUDIO] }),
    test_embedded_resource: () => ({ content: [RESOURCE] }),
    test_multiple_content_types: () => ({ content: [text('Mixed'), IMAGE, RESOURCE] }),
    test_error_handling: () => ({ ...say('It failed.'), isError: true }),
    test_tool_with_progress(_, report) {
      for (const progress of [0, 50, 100]) report({ progress, total: 100 });
      return sleep(100, say('Done'));
    },
    test_logging_tool: () => say('Done'),
    test_trigger_tool_change: () => changeToolList().then(() => say('Changed')),
    json_schema_2020_12_tool: () => say('Done'),
    ...Object.fromEntries(SPARE_TOOLS.map((name) => [name, () => say('Spare')])),
    greet: ({ name }) => say(`Hello, ${name}!`),
    slow_compute: ({ seconds }) =>
      sleep(seconds > 2 ? seconds * 1000 : seconds && LONG_ENOUGH_MS, say('Done'), { ref: false }),
    failing_job: () => sleep(LONG_ENOUGH_MS, { ...say('It failed.'), isError: true }),
  };
}

/** The tools that the suite asks a server to have, to be put behind Toolgate. */
export async function startFixture(changeToolList) {
  const tools = toolsOf(changeToolList);
  const definitions = Object.keys(tools).map((name) => ({
    name,
    description: 'For the conformance suite.',
    inputSchema: name.startsWith('json_schema') ? RICH_SCHEMA : { type: 'object' },
  }));

  const server = await startPlainServer(async ({ body }, response) => {
    const { id, method, params } = JSON.parse(body);
    const write = (message) =>
      response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
    const { progressToken } = params._meta;
    const report = (step) =>
      write({ method: 'notifications/progress', params: { progressToken, ...step } });
    const answers = {
      'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
      'tools/list': () => ({ tools: definitions }),
      'tools/call': () => tools[params.name](params.arguments, report),
    };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    write({ id, result: { resultType: 'complete', ...(await answers[method]()) } });
    response.end();
  });
  return { ...server, toolNames: Object.keys(tools) };
}
