import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ConfigInput } from '@toolgate/contracts/config';
import { cacheDirectory } from '@toolgate/servers';
import { roomyConnection, secretOf, shellServerPath, temporaryDirectory } from '@toolgate/testing';

/** The agents `ada-aide` and `ben-aide` each act for one person, and need no approvals. */
export function configWith(connections: ConfigInput['connections']): ConfigInput {
  return {
    workspace: { id: 'acme' },
    people: [{ id: 'ada', role: 'owner' }, { id: 'ben' }],
    agents: ['ada', 'ben'].map((id) => ({ id: `${id}-aide`, level: 4, acts_for: [id] })),
    connections,
  };
}

export const asReads = (...tools: string[]) => ({
  tools: Object.fromEntries(tools.map((tool) => [tool, { permission: 'read' as const }])),
});

export function shell(id: string, { args = [] as string[], ...mcp } = {}, settings = {}) {
  const command = { command: process.execPath, args: [shellServerPath, ...args], ...mcp };
  return roomyConnection(id, command, { ...asReads('run'), ...settings });
}

export async function runIn(toolgate, connection: string, script: string, person = 'ada') {
  const call = await toolgate.as(secretOf(`${person}-aide`)).call(`${connection}__run`, { script });
  if (call.result?.structuredContent === undefined) throw new Error(JSON.stringify(call));
  return call.result.structuredContent as { ok: boolean; output: string; complaints: string };
}

export function folderWith(files: Record<string, string>) {
  const folder = temporaryDirectory();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Toolgate's cache stays where it is, since it may hold bubblewrap. */
export const withHome = (HOME: string) => ({ HOME, TOOLGATE_CACHE_DIR: cacheDirectory() });

/** The command lines of living processes that hold this text. */
export function processesWith(text: string) {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' });
  return lines.split('\n').filter((line) => line.includes(text));
}
