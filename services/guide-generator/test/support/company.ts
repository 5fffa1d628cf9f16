import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import {
  getGuide,
  getGuidePage,
  whoami,
  type SelfCheck,
} from '@toolgate/contracts/guide-generator';
import { secretOf, type TestToolgate } from '@toolgate/testing';
import { getEncoding } from 'js-tiktoken';

const encoding = getEncoding('o200k_base');

export const tokensIn = (value: unknown) => encoding.encode(JSON.stringify(value)).length;

export const definition = (name: string, description: string, inputSchema: object = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', ...inputSchema },
  annotations: { readOnlyHint: /^(get|list|search)/.test(name), destructiveHint: false },
});

export async function connect(toolgate: TestToolgate, agent: string, generation = 'modern') {
  const options = generation === 'modern' ? { versionNegotiation: { mode: 'auto' as const } } : {};
  const client = new Client({ name: 'test', version: '1.0.0' }, options);
  const requestInit = { headers: { authorization: `Bearer ${secretOf(agent)}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL('/mcp', toolgate.url), { requestInit }),
  );
  return client;
}

export async function selfCheckPages(toolgate: TestToolgate, agent: string) {
  const pages: SelfCheck[] = [];
  let cursor: string | undefined;
  do {
    const page = await toolgate.as(secretOf(agent)).run(whoami, { cursor });
    pages.push(page);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return pages;
}

export async function wholeGuide(toolgate: TestToolgate, agent: string) {
  const client = toolgate.as(secretOf(agent));
  const { instructions, pages } = await client.run(getGuide, {});
  const read = await Promise.all(pages.map(({ id }) => client.run(getGuidePage, { page: id })));
  return [instructions, ...read.map(({ markdown }) => markdown)].join('\n');
}
