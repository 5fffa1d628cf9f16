import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPolicyReaders, readConfig } from '@toolgate/cli';
import { Config } from '@toolgate/contracts/config';
import { createConnection } from '@toolgate/contracts/connector';
import { Explanation } from '@toolgate/contracts/policy';
import { temporaryDirectory } from '@toolgate/testing';
import { parse } from 'yaml';
import { z } from 'zod';
import { typeFaultsOf } from './docs-typescript';
import { blocksIn, faultsOf, PAGES, textOf } from './manual';

const examplesIn = (language: string) => (page: string) => blocksIn(textOf(page), language);

test('no example escapes its check under another name for its language', () => {
  const isEscaping = /^ *```(js|javascript|typescript|tsx|jsonc|json5|yml)$/m;
  expect(PAGES.filter((page) => isEscaping.test(textOf(page)))).toEqual([]);
});

describe('YAML examples', () => {
  const file = join(temporaryDirectory(), 'example.yaml');
  const VALUES = {
    SMTP_URL: 'smtps://mail.example.com',
    SLACK_WEBHOOK_URL: 'https://hooks.slack.com/services/T0/B0/example',
    WEBHOOK_SECRET: `whsec_${Buffer.alloc(32).toString('base64')}`,
  };

  async function checkYaml(block: string) {
    const text = block.replace(/\$\{(\w+)\}/g, (_, name) => VALUES[name] ?? name.padEnd(40, 'x'));
    const example = parse(text) ?? {};
    writeFileSync(file, text);
    if (example.tests) return (await loadPolicyReaders()).readExpectations(file);
    if (example.workspace && example.people) return readConfig(file);
    const connection = { id: 'any', mcp: { command: 'any' }, tools: { any: example } };
    return Config.partial().parse(example.rules ? { connections: [connection] } : example);
  }

  test('each passes its schema, as a whole file or a section of one', async () => {
    expect(await faultsOf(examplesIn('yaml'), checkYaml)).toEqual([]);
  });

  test.each([
    ['agent: [{ id: a }]', /Unrecognized key/],
    ['agents: [{ id: a, level: 9 }]', /level/],
    ['rules: [{ when: "true", mode: wait }]', /mode/],
    ['tests: [{ agent: a, tool: a__b, expect: pass }]', /expect/],
    ['{ workspace: { id: a }, people: [{ id: b }] }', /owner/],
  ])('`%s` would be caught', (block, fault) => expect(checkYaml(block)).rejects.toThrow(fault));
});

describe('JSON examples', () => {
  // MCP clients share this form, and publish no schema of it.
  const McpClientFile = z.strictObject({
    mcpServers: z.record(
      z.string(),
      z.strictObject({
        type: z.literal('http').optional(),
        url: z.url().endsWith('/mcp'),
        headers: z.strictObject({ Authorization: z.string().startsWith('Bearer ') }).optional(),
      }),
    ),
  });

  /** By the first key of an example. */
  const SCHEMAS = { mcpServers: McpClientFile, id: createConnection.input, verdict: Explanation };

  function checkJson(block: string) {
    const example = JSON.parse(block);
    const [first] = Object.keys(example);
    if (!SCHEMAS[first]) throw new Error(`Add the schema of "${first}" examples to SCHEMAS.`);
    // The schema of a reply drops the keys that it does not know.
    expect(SCHEMAS[first].parse(example)).toMatchObject(example);
  }

  test('each passes its schema', async () => {
    expect(await faultsOf(examplesIn('json'), checkJson)).toEqual([]);
  });

  test.each([
    ['{ "id": "a", }', /JSON/],
    ['{ "id": "a", "github": { "organizations": ["acme"] } }', /organizations/],
    ['{ "verdict": "allow", "checks": [] }', /verdict/],
    ['{ "verdict": "run", "checks": [], "price": 1 }', /price/],
    ['{ "mcpServers": { "a": { "url": "http://127.0.0.1:8080" } } }', /\/mcp/],
    ['{ "novel": true }', /Add the schema/],
  ])('`%s` would be caught', (block, fault) => expect(() => checkJson(block)).toThrow(fault));
});

describe('TypeScript examples', () => {
  const pages = PAGES.filter((page) => examplesIn('ts')(page).length > 0);
  const MISTAKES = [
    ["client.calls('a')", /:4: Property 'calls' does not exist/],
    ["client.run('approvals.list', { status: 'open' })", /:4: Type '"open"' is not assignable/],
    ["import { retry } from '@toolgate/client/retry'", /:4: Cannot find module/],
  ] as const;
  let faults: Record<string, string[]>;

  const pageWith = (code: string) => `\`\`\`ts
    import { ToolgateClient } from '@toolgate/client';
    const client = new ToolgateClient({ url: '' });
    ${code};
    \`\`\``;

  beforeAll(() => {
    faults = typeFaultsOf(
      Object.fromEntries([
        ...pages.map((page) => [page, textOf(page)]),
        ...MISTAKES.map(([code], index) => [`mistake-${index}`, pageWith(code)]),
      ]),
    );
  });

  test('those of each page type-check, as one module', () => {
    expect(pages).toContain('docs/client.md');
    expect(pages.flatMap((page) => faults[page])).toEqual([]);
  });

  test.each(MISTAKES.map((row, index) => [...row, index]))(
    '`%s` would be caught',
    (_, fault, index) => expect(faults[`mistake-${index}`]).toEqual([expect.stringMatching(fault)]),
  );
});
