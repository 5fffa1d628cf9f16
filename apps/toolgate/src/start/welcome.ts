import { DEFAULT_URL } from '@toolgate/cli';
import type { Issued, PasswordLink } from '@toolgate/contracts/workspace';

const section = (heading: string, lines: string[]): string =>
  [heading, '', ...lines, ''].join('\n');

/** One line for each: `token <person> <secret>` or `key <agent> <secret>`. */
export function describeIssued(issued: Issued[]): string {
  const lines = issued.map(({ holder, secret }) => {
    return `${holder.kind === 'agent' ? 'key' : 'token'} ${holder.id} ${secret}`;
  });
  return section('Shown only this once. Keep people’s tokens away from agents.', lines);
}

/** One line for each: `link <person> <url>`. */
export function describeLinks(links: PasswordLink[]): string {
  return section(
    'To set a password and enter the console, open this within 7 days. It works once.',
    links.map(({ person, url }) => `link ${person} ${url}`),
  );
}

export function describeReady(url: string, issued: Issued[]): string {
  const agent = issued.find(({ holder }) => holder.kind === 'agent');
  const headers = { Authorization: `Bearer ${agent?.secret ?? '<the agent’s key>'}` };
  const snippet = { mcpServers: { toolgate: { type: 'http', url: `${url}/mcp`, headers } } };
  const where = url === DEFAULT_URL ? '' : ` --url ${url}`;
  return [
    `To connect ${agent?.holder.id ?? 'an agent'}, paste this into an MCP client’s settings:`,
    '',
    JSON.stringify(snippet, null, 2),
    '',
    `To see what waits for you, open ${url}/approvals`,
    `or run: npx toolgate approvals list --status pending${where}`,
    '',
    `Toolgate is ready at ${url}`,
  ].join('\n');
}
