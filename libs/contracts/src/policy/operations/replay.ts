import { z } from 'zod';
import { Id, ToolName } from '../../primitives/names';
import type { ServiceName } from '../../primitives/services';
import { ProposedConfig } from '../../config/proposed';
import { ADMINS, operationsOf, type Operation } from '../../operation/operation';
import { installTeam, updateAgent } from '../../workspace/operations/agents';
import { updateWorkspace } from '../../workspace/operations/workspaces';
import { tickTools } from './apps';
import { updateConnectionPolicy, updateTool } from './policy';

const operation = operationsOf('policy');
const path = '/v1/policy/replay';

export const DEFAULT_REPLAY_DAYS = 30;

export const VerdictName = z.enum(['run', 'wait', 'refuse']);
export type VerdictName = z.infer<typeof VerdictName>;

const ProposedChange = z
  .strictObject({
    tool: updateTool.input.optional().describe('As for `connections.tools.update`.'),
    ticks: tickTools.input.optional().describe('Tools to turn on and off.'),
    connection: updateConnectionPolicy.input
      .optional()
      .describe('As for `connections.policy.update`.'),
    agent: updateAgent.input.optional().describe('As for `agents.update`.'),
    team: installTeam.input.optional().describe('As for `teams.install`.'),
    workspace: updateWorkspace.input.optional().describe('As for `workspace.update`.'),
    autonomy: z.strictObject({ agent: Id, tool: ToolName }).optional().describe('A grant.'),
  })
  .refine((change) => Object.keys(change).length > 0, 'Name what is to change');
export type ProposedChange = z.infer<typeof ProposedChange>;

const Counted = z.object({
  agent: z.string(),
  tool: z.string(),
  calls: z.int(),
  examples: z.array(z.string()).describe('Ids of calls, for `GET /v1/activity/{id}`.'),
});

const UnjudgedWhy = z.enum(['not_kept', 'private']);
export type UnjudgedWhy = z.infer<typeof UnjudgedWhy>;

export const Replay = z.object({
  calls: z.int().describe('How many were replayed.'),
  changed: z.int(),
  changes: z.array(
    Counted.extend({
      from: VerdictName.describe('Under today’s settings.'),
      to: VerdictName,
      code: z.string().optional().describe('The refusal that comes, or that goes.'),
    }),
  ),
  unjudged: z.int().describe('The verdict rests on arguments that are gone, or not yours to see.'),
  private: z.int().describe('Of the unjudged, those whose arguments are not yours to see.'),
  unjudged_calls: z.array(Counted.extend({ why: UnjudgedWhy })),
  is_cut_short: z.boolean().describe('The lists lack rows. The totals are whole.'),
});
export type Replay = z.infer<typeof Replay>;

export const replayPolicy = operation({
  name: 'policy.replay',
  summary: 'Run past calls through a proposed configuration or change. Nothing is sent or changed',
  route: { method: 'POST', path, access: ADMINS },
  input: z
    .strictObject({
      config: ProposedConfig.optional().describe('Its secrets and addresses may be left out.'),
      change: ProposedChange.optional().describe('In place of `config`.'),
      days: z.int().min(1).max(365).default(DEFAULT_REPLAY_DAYS),
    })
    .refine(({ config, change }) => !config !== !change, 'Give either "config" or "change"'),
  output: Replay,
  timeoutMs: 600_000,
});

export const getReplayProgress = operation({
  name: 'policy.progress',
  summary: 'See how far the workspace’s replay has come',
  route: { method: 'GET', path, access: ADMINS },
  output: z.object({ running: z.boolean(), done: z.int(), total: z.int() }),
});

const Rehearsal = z.strictObject({ config: ProposedConfig });
const Rehearsed = z.object({
  changes: z.array(
    z.object({
      kind: z.string(),
      workspace: z.string(),
      id: z.string(),
      value: z.unknown().optional(),
    }),
  ),
});

function rehearsalOf(owner: ServiceName): Operation<typeof Rehearsal, typeof Rehearsed> {
  return {
    name: `config.rehearse-${owner}`,
    summary: 'Say which of this service’s records a configuration would change',
    service: owner,
    input: Rehearsal,
    output: Rehearsed,
    timeoutMs: 120_000,
  };
}

export const rehearsePart = {
  workspace: rehearsalOf('workspace'),
  connector: rehearsalOf('connector'),
};
