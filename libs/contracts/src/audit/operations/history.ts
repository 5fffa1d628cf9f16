// What policy asks of the activity log, for replays and track records. None of it has a route.
import { z } from 'zod';
import { operationsOf } from '../../operation/operation';

const operation = operationsOf('audit');
const timeoutMs = 60_000;

const Span = z.strictObject({
  from: z.number(),
  until: z.number(),
  proposals_of: z.strictObject({ agent: z.string(), tool: z.string() }).optional(),
});
export type HistorySpan = z.infer<typeof Span>;

/** Past calls that differ only in their arguments. */
const PastCalls = z.object({
  agent: z.string(),
  person: z.string().optional(),
  tool: z.string(),
  refusal: z.string().optional().describe('The code that policy refused them with.'),
  ids: z.array(z.string()),
  places: z
    .array(z.string())
    .optional()
    .describe('Of each one’s arguments, if the caller may see them. Empty if they were not kept.'),
});
export type PastCalls = z.infer<typeof PastCalls>;

export const countHistory = operation({
  name: 'history.count',
  summary: 'Count the records of a span of time',
  input: Span,
  output: z.object({ records: z.int() }),
  timeoutMs,
});

export const readHistory = operation({
  name: 'history.read',
  summary: 'Read the next slice of past calls',
  input: Span.extend({ cursor: z.string().optional() }),
  output: z.object({
    groups: z.array(PastCalls),
    records: z.int(),
    next_cursor: z.string().nullable(),
  }),
  timeoutMs,
});

export const readPastArguments = operation({
  name: 'history.arguments',
  summary: 'Read the arguments at as many of these places as fit one reply',
  input: z.strictObject({ places: z.array(z.string()) }),
  output: z.object({ texts: z.array(z.string().nullable()) }),
  timeoutMs,
});

export const ProposalOutcome = z.enum([
  'approved',
  'edited',
  'declined',
  'lapsed',
  'failed',
  'flagged',
]);
export type ProposalOutcome = z.infer<typeof ProposalOutcome>;

const PastProposal = z.object({
  at: z.number(),
  outcome: ProposalOutcome,
  place: z.string().optional(),
});
export type PastProposal = z.infer<typeof PastProposal>;

export const countPastProposals = operation({
  name: 'history.proposers',
  summary: 'Count the proposals that each agent has made for each tool',
  input: z.strictObject({ from: z.number(), agent: z.string().optional() }),
  output: z.object({
    items: z.array(z.object({ agent: z.string(), tool: z.string(), proposals: z.int() })),
  }),
  timeoutMs,
});

export const readPastProposals = operation({
  name: 'history.proposals',
  summary: 'Read what became of an agent’s last proposals for one definition, oldest first',
  input: z.strictObject({
    from: z.number(),
    agent: z.string(),
    tool: z.string(),
    fingerprint: z.string(),
    limit: z.int(),
  }),
  output: z.object({ items: z.array(PastProposal) }),
  timeoutMs,
});

export const countRejections = operation({
  name: 'history.rejections',
  summary: 'Count those of these calls that their tool rejected',
  input: z.strictObject({ ids: z.array(z.string()) }),
  output: z.object({ rejected: z.int() }),
});

export const readToolsUsed = operation({
  name: 'history.tools-used',
  summary: 'List the tools that an agent has called of late, and when it first called any',
  input: z.strictObject({ agent: z.string(), from: z.number() }),
  output: z.object({ tools: z.array(z.string()), first_call_at: z.number().optional() }),
  timeoutMs,
});
