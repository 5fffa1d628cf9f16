import { Config, ConnectionConfig } from '@toolgate/contracts/config';
import { Agent, Offers, Team, Workspace } from '@toolgate/contracts/workspace';
import { z } from 'zod';

/** What a test says of its workspace. The agent is `aide`, and the connection `notes`. */
export const World = z.strictObject({
  workspace: Workspace.omit({ id: true }).prefault({}),
  agent: Agent.omit({ id: true }).prefault({}),
  teams: z.array(Team).default([]),
  connection: ConnectionConfig.omit({ id: true, mcp: true })
    .extend({ tools: ConnectionConfig.shape.tools.unwrap().default({ '*': {} }) })
    .prefault({}),
});
export type World = z.infer<typeof World>;
export type WorldInput = z.input<typeof World>;

export const OFFERED = Offers.parse({
  plans: [
    { id: 'free', name: 'Free' },
    { id: 'growing', name: 'Growing', features: ['crm'] },
    { id: 'scale', name: 'Scale' },
  ],
  modules: [{ id: 'advertising', name: 'Advertising', features: ['ads'] }],
});

/** Adds a person of each role, a second member, and the proven agent `rival`. */
export function configOf(id: string, world: World, url = 'http://127.0.0.1/mcp'): Config {
  return Config.parse({
    workspace: { id, ...world.workspace },
    people: [
      { id: 'boss', role: 'owner' },
      { id: 'deputy', role: 'admin' },
      { id: 'clerk' },
      { id: 'temp' },
    ],
    agents: [
      { id: 'aide', ...world.agent },
      { id: 'rival', level: 4 },
    ],
    teams: world.teams,
    connections: [{ id: 'notes', mcp: { url }, ...world.connection }],
    offers: OFFERED,
  });
}
