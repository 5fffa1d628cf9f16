import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@toolgate/testing';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { ConfigError } from '../../src/config/faults';
import { parseConfig } from '../../src/config/parse';
import { readConfig } from '../../src/config/read';

const SECRET = 'sk_9f8e7d6c5b4a39281706f5e4d3c2b1a0ffee';
const HEAD = 'workspace: { id: acme }\npeople: [{ id: ada, role: owner }]\n';
const FILES = `${HEAD}connections:\n  - id: files\n    mcp: { command: serve }\n`;

const parse = (text: string, variables = {}) => parseConfig(text, variables, 'toolgate.yaml');

function faultsOf(text: string, variables = {}) {
  try {
    parse(text, variables);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return error.faults.map(({ line, path, message }) => `${line} ${path}: ${message}`);
  }
  throw new Error('The file was accepted');
}

function saved(content: string | Buffer) {
  const path = join(temporaryDirectory(), 'toolgate.yaml');
  writeFileSync(path, content);
  return path;
}

describe('a file as people write it', () => {
  const text = `${FILES}    tools:\n      read_text_file: {}\n`;

  test.each([
    ['a BOM and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['JSON with tabs and a BOM', `\uFEFF${JSON.stringify(parse(text), null, '\t')}`],
    ['lines that end in CR', text.replaceAll('\n', '\r')],
    ['a tool with no value', text.replace('read_text_file: {}', 'read_text_file:')],
    ['sections with nothing under them', `${text}agents:\nteams:\n`],
    ['a role in capitals', text.replace('owner', 'Owner')],
    ['a document marker and comments', `---\n# ours\n\n${text}`],
  ])('%s changes nothing', async (_, variant) => {
    expect(await readConfig(saved(variant))).toEqual(parse(text));
  });

  test('numbers and booleans stay as typed where text is wanted', () => {
    const mcp =
      '{ command: serve, args: [1.10, 007, True, 0x1F], env: { ID: 12345678901234567890 } }';
    expect(parse(FILES.replace('{ command: serve }', mcp)).connections[0].mcp).toEqual({
      command: 'serve',
      args: ['1.10', '007', 'True', '0x1F'],
      env: { ID: '12345678901234567890' },
    });
  });

  test('aliases and merge keys are followed, and a map’s own keys win', () => {
    const agents =
      'agents:\n  - &a { id: one, level: 4, acts_for: [ada] }\n  - { <<: *a, id: two }';
    expect(parse(HEAD + agents).agents[1]).toMatchObject({ id: 'two', level: 4 });
  });

  test('any text survives being written and read', () => {
    fc.assert(
      fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'${}a1. :#"\n') })), (args) => {
        const escaped = args.map((arg) => arg.replaceAll('${', () => '$${'));
        const connections = [{ id: 'a', mcp: { command: 'serve', args: escaped } }];
        const { mcp } = parse(HEAD + stringify({ connections }, { blockQuote: false }))
          .connections[0];
        expect(mcp).toMatchObject({ args });
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('variables', () => {
  test('serve for text, numbers and booleans', () => {
    const text = `${HEAD}agents:\n  - id: a\${N}\n    level: \${N}\n    enabled: \${ON}\n`;
    const [agent] = parse(text, { N: '4', ON: 'false' }).agents;
    expect(agent).toMatchObject({ id: 'a4', level: 4, enabled: false });
  });

  test('are never read as YAML or as further variables', () => {
    const NAME = '{ a: [1] } # ${OTHER} $&\nlevel: 5';
    const [agent] = parse(`${HEAD}agents:\n  - id: a\n    name: \${NAME}`, { NAME }).agents;
    expect(agent).toMatchObject({ name: NAME, level: 1 });
  });
});

describe('faults', () => {
  test('are all reported together, once each, with their lines', () => {
    const text = [
      'workspace: { id: acme }',
      'people:',
      '  - { id: ada, role: boss }',
      'agents:',
      '  - id: scout',
      '    levle: 2',
      '    key: ${MISSING}',
      '    acts_for: [bob]',
      '  - { id: scout, level: 9 }',
    ].join('\n');
    expect(faultsOf(text)).toEqual([
      '2 people: At least one person needs "role: owner"',
      '3 people[0].role: Use one of owner, admin, member',
      '6 agents[0].levle: Unknown key. The nearest is "level"',
      '7 agents[0].key: The environment variable MISSING is not set',
      '8 agents[0].acts_for[0]: No person in this configuration has this id',
      '9 agents[1].level: Too big: expected number to be <=5',
      '9 agents[1].id: agents[0] has the same id. Each needs its own',
    ]);
  });

  const withMcp = (mcp: string) => FILES.replace('{ command: serve }', mcp);
  const withTool = (setting: string) => `${FILES}    tools:\n      save: ${setting}\n`;

  test.each([
    [withMcp('{}'), '5 connections[0].mcp: Give either "command" or "url"'],
    [withMcp('{ command: a, url: "http://a" }'), 'Give either "command" or "url", not both'],
    [withMcp('{ url: nowhere }'), '5 connections[0].mcp.url: Invalid URL'],
    [
      withMcp('{ url: "http://a", env: {} }'),
      'mcp.env: Unknown key. The keys here are url, headers',
    ],
    [withMcp('{ url: "http://a", headers: { "a b": c } }'), 'Not a valid header name'],
    [withMcp('{ command: a, args: b }'), 'mcp.args: Expected a list'],
    [withMcp('{ command: ${A} }'), 'put a variable in quotes'],
    [withMcp('{ command: "${A:-b}" }'), '"${" must start a variable'],
    [withTool('\n        risks:'), '8 connections[0].tools.save.risks: It has no value'],
    [withTool('false'), 'tools.save: Expected keys with values'],
    [withTool('{ agents: [ghost] }'), 'agents[0]: No agent in this configuration'],
    [withTool('{ approvers: [admin, ada, bob] }'), 'approvers[2]: No person'],
    [
      withTool('{ mode: blocked }\n      save: {}'),
      '8 connections[0].tools.save: This key is given twice',
    ],
    [`${FILES}    people: [bob]`, '6 connections[0].people[0]: No person'],
    [`${FILES}    tools:\n      *: {}`, '7 : '],
    [`${FILES}    timeoutSeconds: 5`, 'The nearest is "timeout_seconds"'],
    [`${FILES}    allow_personal_data: maybe`, 'Expected true or false'],
    [`${HEAD}agents: [{ id: a, team: sales }]`, 'agents[0].team: No team'],
    [`${HEAD}agents: [{ level: 2 }]`, '3 agents[0].id: Required'],
    [`${HEAD}notifications: [{ id: a, kind: fax }]`, 'kind: Use one of email, slack, webhook'],
    [HEAD.replace('}]', '}, { id: admin }]'), 'people[1].id: This id is the name of a role'],
    [HEAD.replace('workspace', 'worksapce'), 'The nearest is "workspace"'],
    [`${HEAD}agents:\n\t- id: a`, '4 : This is not valid YAML or JSON. Indent with spaces'],
    [`${HEAD}---\n${HEAD}`, 'more than one document'],
    [`agents:\u00a0[]\n${HEAD}`, 'non-breaking space'],
    ['# Nothing yet\n', '1 : The file is empty'],
    [`${HEAD}// Ours\n`, 'A comment cannot start with'],
    [`${HEAD}agents: [{ id: a, name: '' }]`, 'agents[0].name: It cannot be empty'],
    ['just words', '1 : Expected keys with values'],
  ])('%#: one slip gives one message', (text, message) => {
    expect(faultsOf(text)).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    `{ id: a, key:${SECRET} }`,
    `{ id: a, ${SECRET} }`,
    `{ id: a, key: "${SECRET} " }`,
    `{ id: a, key: "${SECRET}`,
    `{ id: a, key: !${SECRET} }`,
    `{ id: a, key: *${SECRET} }`,
    `{ id: a, key: "\${${SECRET}" }`,
    `{ id: a, level: ${SECRET}, enabled: ${SECRET}, team: ${SECRET} }`,
    `{ id: a, key: ${SECRET} }\n  - { id: b, key: ${SECRET} }`,
  ])('never quote a secret: %#', (agent) => {
    expect(faultsOf(`${HEAD}agents:\n  - ${agent}`).join()).not.toContain(SECRET.slice(3, 12));
  });

  test('a damaged file gives faults, never a crash', () => {
    const text = `${withTool('&t { agents: [], risks: [money] }')}      load: { <<: *t }\n`;
    const damage = fc.tuple(
      fc.nat(text.length),
      fc.nat(12),
      fc.constantFrom(...'[]{}:-*&~,\n ', ''),
    );
    fc.assert(
      fc.property(damage, ([at, cut, insert]) => {
        const damaged = `${text.slice(0, at)}${insert}${text.slice(at + cut)}\nunknown: 1`;
        expect(faultsOf(damaged)).not.toEqual([]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('limits', () => {
  test('aliases cannot multiply a file without bound', () => {
    const levels = Array.from({ length: 30 }, (_, n) => `- &a${n + 1} { <<: [*a${n}, *a${n}] }`);
    const text = `${HEAD}teams:\n- &a0 { id: a }\n${levels.join('\n')}`;
    expect(faultsOf(text)).toEqual([expect.stringContaining('Aliases expand the file')]);
  });

  test.each([`${HEAD}teams: [&a { <<: *a }]`, '['.repeat(20_000) + ']'.repeat(20_000)])(
    'endless nesting is refused: %#',
    (text) => expect(faultsOf(text).join()).toContain('nested'),
  );

  test.each([
    ['larger than 4 MiB', `# ${'x'.repeat(5_000_000)}`],
    ['not UTF-8', Buffer.from(`\uFEFF${HEAD}`, 'utf16le')],
  ])('a file that is %s is refused', async (reason, content) => {
    await expect(readConfig(saved(content))).rejects.toThrow(reason);
  });
});

test('`sandbox` is read like any other key, as a switch or as limits', () => {
  const withSandbox = (value: string) => FILES.replace('serve', `serve, sandbox: ${value}`);
  const sandboxOf = (value: string) =>
    parse(withSandbox(value), { CONFINE: 'false' }).connections[0].mcp.sandbox;

  expect(['off', "'${CONFINE}'", '{ network: no }'].map(sandboxOf)).toEqual([
    false,
    false,
    { network: false },
  ]);
  expect(faultsOf(withSandbox('{ netwrk: false, read: ./docs }')).join()).toMatch(
    /netwrk: Unknown key\. The nearest is "network".*read: Expected a list/,
  );
  expect(faultsOf(withSandbox('maybe')).join()).toContain('sandbox: Expected true or false');
});
