import { z } from 'zod';
import { ProposalOutcome } from '../../audit/operations/history';
import { Id, ToolName } from '../../primitives/names';
import { ADMINS, operationsOf, OWNERS, pageOf, Paging } from '../../operation/operation';
import { AutonomyEnd, AutonomyGrant } from '../records/autonomy';
import { Replay } from './replay';

const operation = operationsOf('policy');
const path = '/v1/agents/{id}/autonomy';

export const UNUSED_DAYS = 30;

export const TrackRecord = z.object({
  agent: z.string(),
  tool: z.string(),
  state: z.enum(['granted', 'suggested', 'not_yet', 'never']),
  why: z.string(),
  proposals: z.record(ProposalOutcome, z.int()).describe('`approved` is unchanged, and ran well.'),
  wrong_at_most: z.number().describe('The upper confidence bound on its share of wrong proposals.'),
  confidence: z.number(),
  grant: AutonomyGrant.omit({ shapes: true }).optional(),
  ended: AutonomyEnd.extend({ why: z.string() }).optional(),
  replay: Replay.optional().describe('With a suggestion: the proposals that would have run.'),
});
export type TrackRecord = z.infer<typeof TrackRecord>;

export const listTrackRecords = operation({
  name: 'agents.autonomy.list',
  summary: 'List an agent’s track record for each tool, with any suggestion or grant',
  route: { method: 'GET', path, access: ADMINS },
  input: z.strictObject({ id: Id, ...Paging }),
  output: pageOf(TrackRecord),
  timeoutMs: 60_000,
});

export const listSuggestions = operation({
  name: 'autonomy.suggestions',
  summary: 'List the tools that agents have earned the right to run unattended',
  route: { method: 'GET', path: '/v1/autonomy/suggestions', access: ADMINS },
  input: z.strictObject(Paging),
  output: pageOf(TrackRecord),
  timeoutMs: 60_000,
});

const OneTool = z.strictObject({ id: Id, tool: ToolName });

export const acceptSuggestion = operation({
  name: 'agents.autonomy.accept',
  summary: 'Let an agent run one tool unattended, as its record suggests',
  route: { method: 'PUT', path: `${path}/{tool}`, access: OWNERS },
  input: OneTool,
  output: TrackRecord,
  timeoutMs: 60_000,
});

export const revokeAutonomy = operation({
  name: 'agents.autonomy.revoke',
  summary: 'Make an agent’s calls of a tool wait again',
  route: { method: 'DELETE', path: `${path}/{tool}`, access: ADMINS },
  input: OneTool,
});

export const listUnusedTools = operation({
  name: 'agents.unused.list',
  summary: `List the tools that an agent has, and has not called for ${UNUSED_DAYS} days`,
  route: { method: 'GET', path: '/v1/agents/{id}/unused-tools', access: ADMINS },
  input: z.strictObject({ id: Id, ...Paging, limit: Paging.limit.default(1000) }),
  output: pageOf(z.object({ name: z.string(), permission: z.string() })),
  timeoutMs: 60_000,
});

export const removeUnusedTools = operation({
  name: 'agents.unused.remove',
  summary: 'Take an agent’s unused tools away, by turning on its scope switch',
  route: { method: 'POST', path: '/v1/agents/{id}/unused-tools/remove', access: ADMINS },
  input: z.strictObject({
    id: Id,
    tools: z.array(ToolName).max(10_000).optional().describe('Only these. All, if left out.'),
  }),
  output: z.object({ removed: z.array(z.string()) }),
  timeoutMs: 60_000,
});

export const noteFlag = operation({
  name: 'autonomy.flag',
  summary: 'End the grant that a flag bears on',
  input: z.strictObject({ call_id: z.string(), agent: z.string(), tool: z.string() }),
  output: z.object({ ended_autonomy: z.boolean() }),
});
