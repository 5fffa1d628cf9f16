import { z } from 'zod';
import { ById, Id, Time } from '../../primitives/names';
import { ANY_AGENT, ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';

const Draft = z.strictObject({
  kind: z.enum(['feature_request', 'problem_report']),
  title: z.string().trim().min(1).max(120),
  text: z.string().trim().min(1).max(2500).describe('Leave out records and secrets.'),
});

export const WriteUp = Draft.extend({
  id: z.string(),
  agent: z.string(),
  person: z.string().optional(),
  status: z.enum(['draft', 'sent']),
  created_at: Time,
  sent_by: z.string().optional(),
});
export type WriteUp = z.infer<typeof WriteUp>;

const WriteUpView = WriteUp.extend({
  report_url: z
    .string()
    .optional()
    .describe('Once sent: the operator’s address for reports, filled in, for you to open.'),
});

const operation = operationsOf('guide-generator');
const path = '/v1/write-ups/{id}';
const One = ById;

export const draftWriteUp = operation({
  name: 'write-ups.draft',
  summary: 'Draft a feature request or a problem report, for a person to send or discard',
  route: { method: 'POST', path: '/v1/write-ups', access: ANY_AGENT },
  input: Draft.extend({ on_behalf_of: Id.optional() }),
  output: WriteUp.pick({ id: true, status: true }).extend({ next_step: z.string() }),
});

export const listWriteUps = operation({
  name: 'write-ups.list',
  summary: 'List what agents have drafted for you, oldest first',
  route: { method: 'GET', path: '/v1/write-ups', access: ANY_PERSON },
  input: z.strictObject({ status: WriteUp.shape.status.optional(), ...Paging }),
  output: pageOf(WriteUp),
});

export const getWriteUp = operation({
  name: 'write-ups.get',
  summary: 'Read a write-up',
  route: { method: 'GET', path, access: ANY_PERSON },
  input: One,
  output: WriteUpView,
});

export const sendWriteUp = operation({
  name: 'write-ups.send',
  summary: 'Send a write-up to the workspace’s owners',
  route: { method: 'POST', path: `${path}/send`, access: ANY_PERSON },
  input: One,
  output: WriteUpView,
});

export const discardWriteUp = operation({
  name: 'write-ups.discard',
  summary: 'Discard a write-up',
  route: { method: 'DELETE', path, access: ANY_PERSON },
  input: One,
});
