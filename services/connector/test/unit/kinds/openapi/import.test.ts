import { readFileSync } from 'node:fs';
import { stringifyExact } from '@toolgate/contracts/json';
import { Ajv2020 } from 'ajv/dist/2020';
import type { ToolDefinition } from '../../../../src/adapter';
import { parseDocument } from '../../../../src/kinds/openapi/parse';
import { classifyOperation, planOf } from '../../../../src/kinds/openapi/plan';
import { imported, toolOf } from './imported';

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const bodyOf = (schema: unknown) => ({
  requestBody: { content: { 'application/json': { schema } } },
});
const ajv = new Ajv2020({ strict: false, validateFormats: false });

test('a schema stands alone, through cycles, nullable and readOnly', async () => {
  const schemas = {
    Stored: { properties: { id: { type: 'integer', readOnly: true } }, required: ['id'] },
    Node: {
      allOf: [ref('Stored'), { required: ['id', 'size'] }],
      properties: {
        size: { type: 'number', minimum: 0, exclusiveMinimum: true },
        colour: { type: 'string', enum: ['red'], nullable: true },
        parent: { ...ref('Node'), nullable: true },
      },
    },
    Unused: {},
  };
  const { inputSchema } = await toolOf('/x', bodyOf(ref('Node')), { schemas });
  const fits = (body: unknown) => ajv.validate(inputSchema, { body });
  expect(Object.keys(inputSchema.$defs as object)).toEqual(['Stored', 'Node']);
  expect(fits({ size: 1, colour: null, parent: { size: 2, parent: null } })).toBe(true);
  expect([{}, { size: 0 }, { size: 1, parent: { size: 'big' } }].filter(fits)).toEqual([]);
});

test('a quoted bound is read as a number, and one that is no number is named', async () => {
  const { inputSchema } = await toolOf('/x', bodyOf({ maximum: '50.5', minimum: null }));
  expect(inputSchema.properties).toEqual({ body: { maximum: 50.5 } });
  await expect(toolOf('/x', bodyOf({ maximum: 'n/a' }))).rejects.toThrow('must be a number');
});

test('a broken operation is left out, and nothing outside the document is read', async () => {
  const { tools, leftOut } = await imported({
    paths: {
      '/good/{id}': { get: {} },
      '/remote': { post: bodyOf({ $ref: 'https://schemas.example/a.json' }) },
      '/file': { $ref: './paths.yaml' },
      '/missing': { post: bodyOf({ items: ref('Gone') }) },
      '/circle': { post: bodyOf(ref('Loop')) },
      '/elsewhere': { get: { servers: [{ url: 'https://uploads.example' }] } },
    },
    components: { schemas: { Loop: ref('Loop') } },
  });
  expect(tools.map(({ name }) => name)).toEqual(['get_good_by_id']);
  expect(leftOut.map(({ why }) => why).join('\n')).toMatch(
    /Bundle[^]*Bundle[^]*nowhere[^]*circle[^]*of its own/,
  );
});

test('operations that share a name get names that do not depend on their order', async () => {
  const item = { get: { operationId: 'list' } };
  const one = await imported({ paths: { '/a': item, '/b': item } });
  const other = await imported({ paths: { '/b': item, '/a': item } });
  expect(one.tools[0]?.name).not.toBe(one.tools[1]?.name);
  expect(other.tools.toReversed()).toEqual(one.tools);
});

test.each([
  ['get', 'orders', 'read'],
  ['get', 'deleteOrder', 'delete'],
  ['post', 'getOrder', 'write'],
  ['post', 'PostCustomers', 'write'],
  ['put', 'listOrders', 'write'],
  ['delete', 'getOrder', 'delete'],
])('%s %s has the permission %s', async (method, operationId, permission) => {
  const { tools } = await imported({ paths: { '/x': { [method]: { operationId } } } });
  const classification = classifyOperation(tools[0] as ToolDefinition);
  expect(classification.permission).toBe(permission);
  expect(classification.risks).not.toContain('social_post');
});

test('server variables are filled in, and a fetched document cannot name another host', async () => {
  const variables = { region: { default: 'us', enum: ['us', 'eu'] }, v: { default: 'v2' } };
  const servers = [{ url: 'https://{region}.shop.example/{v}', variables }];
  const document = { servers, paths: { '/x': { get: {} } } };
  const { tools } = await imported(document, { server_variables: { region: 'eu' } });
  expect(planOf(tools[0] as ToolDefinition).server).toBe('https://eu.shop.example/v2');
  await expect(imported(document, { server_variables: { region: 'x' } })).rejects.toThrow('us, eu');
  await expect(imported(document, { document: 'https://docs.example/a' })).rejects.toThrow(
    'base_url',
  );
});

test('a YAML decimal keeps its digits, and a hash that looks like one stays text', () => {
  const yaml = 'openapi: 3.0.3\na: [99.99999999999999999999, .5, 1.e3, .inf, 12e45678]';
  expect(stringifyExact(parseDocument(Buffer.from(yaml)).a)).toBe(
    '[99.99999999999999999999,0.5,1000,null,"12e45678"]',
  );
});

test('YAML gives the same as JSON, with a BOM, CRLF, merges, dates and long numbers', () => {
  const yaml =
    '\uFEFFopenapi: 3.0.3\r\na: &a {max: 9223372036854775807}\r\nb: {<<: *a, on: 2024-01-02}\r\n';
  expect(stringifyExact(parseDocument(Buffer.from(yaml)))).toBe(
    '{"openapi":"3.0.3","a":{"max":9223372036854775807},"b":{"max":9223372036854775807,"on":"2024-01-02"}}',
  );
});

test.each([
  ['swagger: "2.0"', 'Convert it'],
  ['<html></html>', 'no OpenAPI'],
  ['', 'is empty'],
  ['// Ours\n{\n"openapi": "3.0.3"\n}', 'A comment cannot start'],
  ['```yaml\nopenapi: 3.0.3\n```', 'Remove the ```'],
  ['openapi:\u00a03.0.3\npaths: {}', 'non-breaking space'],
  ['{"openapi": "3.1.0",\n "paths": {"/a" 1}}', 'line 2'],
  ['openapi: 3.1.0\na: &a [*a]', 'nested'],
  [`openapi: 3.1.0\na: &a ${'x'.repeat(9000)}\nb: [${'*a,'.repeat(9000)}]`, 'aliases'],
])('a faulty document is refused with its cause (%#)', (text, cause) => {
  expect(() => parseDocument(Buffer.from(text))).toThrow(cause);
});

test('GitHub’s document becomes valid schemas, less what another host serves', async () => {
  const text = readFileSync('node_modules/@octokit/openapi/generated/api.github.com.json', 'utf8');
  const { tools, leftOut } = await imported(text, {});
  expect(tools.length).toBeGreaterThan(1000);
  expect(leftOut.map(({ operation }) => operation)).toEqual(['repos/upload-release-asset']);
  const invalid = tools.filter(
    ({ inputSchema }) => !ajv.validateSchema(JSON.parse(stringifyExact(inputSchema))),
  );
  expect(invalid.map(({ name }) => name)).toEqual([]);
});

test('YAML whose quoted text or list goes on without more indentation is read', () => {
  const yaml = 'openapi: 3.0.3\na:\n  text: "one\n  two"\n  list: [\n  x,\n  y\n  ]\n';
  expect(parseDocument(Buffer.from(yaml)).a).toEqual({ text: 'one two', list: ['x', 'y'] });
});
