import fc from 'fast-check';
import { CallFailure, type ToolDefinition } from '../../../../src/adapter';
import { BASE, imported, requestOf, toolOf } from './imported';

const VALUES = ['blue', ['blue', 'black'], { R: 100, G: 200 }];

// The style examples of OpenAPI 3.1.1.
test.each([
  ['path', 'simple', false, ['/blue', '/blue,black', '/R,100,G,200']],
  ['path', 'simple', true, ['/blue', '/blue,black', '/R=100,G=200']],
  ['path', 'label', false, ['/.blue', '/.blue,black', '/.R,100,G,200']],
  ['path', 'label', true, ['/.blue', '/.blue.black', '/.R=100.G=200']],
  ['path', 'matrix', false, ['/;c=blue', '/;c=blue,black', '/;c=R,100,G,200']],
  ['path', 'matrix', true, ['/;c=blue', '/;c=blue;c=black', '/;R=100;G=200']],
  ['query', 'form', false, ['?c=blue', '?c=blue,black', '?c=R,100,G,200']],
  ['query', undefined, undefined, ['?c=blue', '?c=blue&c=black', '?R=100&G=200']],
  ['query', 'spaceDelimited', false, ['?c=blue', '?c=blue%20black', '?c=R%20100%20G%20200']],
  ['query', 'pipeDelimited', false, ['?c=blue', '?c=blue%7Cblack', '?c=R%7C100%7CG%7C200']],
  [
    'query',
    'deepObject',
    true,
    ['?c=blue', '?c%5B0%5D=blue&c%5B1%5D=black', '?c%5BR%5D=100&c%5BG%5D=200'],
  ],
])('a %s parameter is written in style %s, explode %s', async (place, style, explode, want) => {
  const parameters = [{ name: 'c', in: place, style, explode }];
  const tool = await toolOf(place === 'path' ? '/x/{c}' : '/x', { parameters });
  const have = await Promise.all(VALUES.map(async (c) => (await requestOf(tool, { c })).path));
  expect(have).toEqual(want.map((ending) => `${BASE}/x${ending}`));
});

test.each([
  '',
  '.',
  '..',
  '/',
  '../admin',
  'a/../../b',
  '%2e%2e',
  '%252e%252E%2fx',
  '..\\x',
  '..;',
])('the path argument %j is refused', async (id) => {
  const tool = await toolOf('/orders/{id}/lines', {});
  await expect(requestOf(tool, { id })).rejects.toMatchObject({ failure: { kind: 'rejected' } });
});

test('any path argument is refused, or arrives whole in its own segment', async () => {
  const tool = await toolOf('/orders/{id}/lines', {});
  const unit = fc.constantFrom(...'./\\%?#;a é', '%2e', '%2F', '\n');
  const property = fc.asyncProperty(fc.string({ unit }), async (id) => {
    const request = await requestOf(tool, { id }).catch((error: CallFailure) => error);
    if (request instanceof CallFailure) return;
    const segments = new URL(request.path as string).pathname.split('/').map(decodeURIComponent);
    expect(segments).toEqual(['', 'v1', 'orders', id, 'lines']);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('no argument stands for a credential or a header that frames the request', async () => {
  const headers = [
    'Authorization',
    'x_shop_key',
    'X-Signed',
    'Host',
    'Transfer-Encoding',
    'X-HTTP-Method-Override',
    'X-Trace',
  ];
  const parameters = [
    ...headers.map((name) => ({ name, in: 'header' })),
    ...['token', 'filter', 'limit'].map((name) => ({ name, in: 'query' })),
    { name: 'theme', in: 'cookie' },
  ];
  const securitySchemes = {
    a: { type: 'apiKey', in: 'header', name: 'x-signed' },
    b: { type: 'apiKey', in: 'query', name: 'token' },
  };
  const document = { paths: { '/x': { get: { parameters } } }, components: { securitySchemes } };
  const { tools } = await imported(document, { base_url: BASE, headers: { 'X-Shop-Key': 'k' } });
  const tool = tools[0] as ToolDefinition;

  expect(Object.keys(tool.inputSchema.properties as object)).toEqual([
    'X-Trace',
    'filter',
    'limit',
    'theme',
  ]);
  expect((await requestOf(tool, { 'X-Trace': [1, 2], theme: 'a; b=c' })).headers).toMatchObject({
    'X-Trace': '1,2',
    cookie: 'theme=a%3B%20b%3Dc',
  });
  await expect(requestOf(tool, { 'X-Trace': 'a\r\nHost: b' })).rejects.toThrow('one line');
  for (const key of ['token', 'limit', '_method']) {
    await expect(requestOf(tool, { filter: { [key]: 1 } })).rejects.toThrow('cannot hold');
  }
});

test('parameters that share a name say where each goes', async () => {
  const parameters = [
    { name: 'id', in: 'query' },
    { name: 'body', in: 'query' },
  ];
  const requestBody = { content: { 'application/json': {} } };
  const tool = await toolOf('/x/{id}', { parameters, requestBody });
  expect(tool.inputSchema.properties).toMatchObject({
    path_id: { description: 'The path parameter "id".' },
  });
  expect(
    await requestOf(tool, { path_id: 1, query_id: 2, query_body: 3, body: [4] }),
  ).toMatchObject({
    path: `${BASE}/x/1?id=2&body=3`,
    body: '[4]',
  });
});

test('a form follows its encoding, and keeps long numbers', async () => {
  const media = { encoding: { metadata: { style: 'deepObject', explode: true } } };
  const requestBody = { content: { 'application/x-www-form-urlencoded': media } };
  const args = `{"body":{"id":9007199254740993,"to":["a&b","c"],"metadata":{"a":{"b":1}},"o":{"k":1}}}`;
  const { body } = await requestOf(await toolOf('/x', { requestBody }), args);
  expect([...new URLSearchParams(body as string)]).toEqual([
    ['id', '9007199254740993'],
    ['to', 'a&b'],
    ['to', 'c'],
    ['metadata[a][b]', '1'],
    ['o', '{"k":1}'],
  ]);
});

test('a file of a multipart form is given in base64 and sent as bytes', async () => {
  const schema = { properties: { file: { type: 'string', format: 'binary' } } };
  const tool = await toolOf('/x', {
    requestBody: { content: { 'multipart/form-data': { schema } } },
  });
  const { body, headers } = await requestOf(tool, { body: { file: 'AP8=', note: 'hi' } });
  const form = await new Response(body as string, { headers }).formData();
  expect(form.get('note')).toBe('hi');
  expect([...Buffer.from(await (form.get('file') as File).arrayBuffer())]).toEqual([0, 255]);
  await expect(requestOf(tool, { body: { file: 'plain text!' } })).rejects.toThrow('base64');
});
