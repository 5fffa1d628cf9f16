import { z } from 'zod';
import { ActivityDetail } from '../../audit/operations/activity';
import { CallStatus } from '../../calls/call';
import { StartedBy } from '../../calls/events';
import { Actor } from '../../primitives/callers';
import { AnyObject, ById, Id, Time } from '../../primitives/names';
import { Problem } from '../../errors/errors';
import { ANY_AGENT, ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';
import { Prospect } from '../../policy/operations/agent-access';
import { Workflow } from '../records/trigger';

const operation = operationsOf('trigger');
const path = '/v1/workflows/{id}';
const runPath = '/v1/workflow-runs/{id}';

/** Whether a workflow or trigger is on, and who last switched or saved it. */
export const Switch = z.object({ enabled: z.boolean(), changed_by: Actor, changed_at: Time });
export type Switch = z.infer<typeof Switch>;

const WorkflowView = z.object({ ...Workflow.shape, ...Switch.shape }).meta({ id: 'Workflow' });
export type WorkflowView = z.infer<typeof WorkflowView>;

export const Review = z.object({
  version: z.string().describe('Give it to `enable`, which refuses it after any edit.'),
  agent: z.string(),
  person: z.string().optional(),
  workflow: WorkflowView.optional(),
  tools: z.array(Prospect).describe('The workflow’s tools, or else all that the agent has.'),
});
export type Review = z.infer<typeof Review>;

export const Reviewed = ById.extend({
  version: z.string().max(100).describe('The `version` of the review that you read.'),
});

const RunStatus = z.enum(['running', 'awaiting_approval', 'succeeded', 'failed', 'cancelled']);
export type RunStatus = z.infer<typeof RunStatus>;

const RunStep = z.object({
  id: z.string(),
  tool: z.string(),
  status: z.enum([...CallStatus.options, 'not_reached', 'skipped']),
  call_id: z.string().optional(),
  approval_id: z.string().optional(),
});
export type RunStep = z.infer<typeof RunStep>;

const WorkflowRun = z.object({
  id: z.string(),
  workflow: z.string().optional().describe('Absent when an event is handed to a runtime.'),
  agent: z.string(),
  person: z.string().optional(),
  started_by: StartedBy.pick({ trigger: true, event: true, person: true }),
  status: RunStatus,
  error: Problem.optional().describe('Why it failed, or why a hand-over is being tried again.'),
  steps: z.array(RunStep),
  started_at: Time,
  ended_at: Time.optional(),
});
export type WorkflowRun = z.infer<typeof WorkflowRun>;

const WorkflowRunDetail = WorkflowRun.extend({
  input: z.unknown().optional().describe('For its person, or owners and admins if it has none.'),
  steps: z.array(RunStep.extend({ details: ActivityDetail.shape.details })),
});
export type WorkflowRunDetail = z.infer<typeof WorkflowRunDetail>;

export const listWorkflows = operation({
  name: 'workflows.list',
  summary: 'List workflows. A member sees those that run for them',
  route: { method: 'GET', path: '/v1/workflows', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(WorkflowView),
});

export const getWorkflow = operation({
  name: 'workflows.get',
  summary: 'Get a workflow',
  route: { method: 'GET', path, access: ANY_PERSON },
  setting: 'workflow',
  input: ById,
  output: WorkflowView,
});

export const setWorkflow = operation({
  name: 'workflows.set',
  summary: 'Add or replace a workflow. Any change switches it and its triggers off',
  route: { method: 'PUT', path, access: ANY_PERSON },
  setting: 'workflow',
  input: Workflow,
  output: WorkflowView,
});

export const draftWorkflow = operation({
  name: 'workflows.draft',
  summary: 'Draft a workflow of this agent’s own, for a person to review and switch on',
  route: { method: 'POST', path: '/v1/workflows', access: ANY_AGENT },
  input: Workflow.omit({ agent: true }),
  output: z.object({ id: z.string(), tools: z.array(Prospect), next_step: z.string() }),
});

export const removeWorkflow = operation({
  name: 'workflows.remove',
  summary: 'Remove a workflow, which switches its triggers off',
  route: { method: 'DELETE', path, access: ANY_PERSON },
  setting: 'workflow',
  input: ById,
});

export const reviewWorkflow = operation({
  name: 'workflows.review',
  summary: 'See whether each of a workflow’s tools would run, wait or be refused',
  route: { method: 'GET', path: `${path}/review`, access: ANY_PERSON },
  input: ById,
  output: Review,
});

export const enableWorkflow = operation({
  name: 'workflows.enable',
  summary: 'Switch on the version of a workflow that you reviewed',
  route: { method: 'POST', path: `${path}/enable`, access: ANY_PERSON },
  setting: 'workflow',
  input: Reviewed,
  output: WorkflowView,
});

export const disableWorkflow = operation({
  name: 'workflows.disable',
  summary: 'Switch a workflow off. Runs in progress go on',
  route: { method: 'POST', path: `${path}/disable`, access: ANY_PERSON },
  setting: 'workflow',
  input: ById,
  output: WorkflowView,
});

export const startWorkflow = operation({
  name: 'workflows.start',
  summary: 'Start a workflow that is on',
  route: { method: 'POST', path: `${path}/start`, access: ANY_PERSON },
  input: ById.extend({ input: AnyObject.optional() }),
  output: WorkflowRun,
});

export const listWorkflowRuns = operation({
  name: 'workflows.runs.list',
  summary: 'List runs, newest first. A member sees those made for them',
  route: { method: 'GET', path: '/v1/workflow-runs', access: ANY_PERSON },
  input: z.strictObject({
    workflow: Id.optional(),
    trigger: Id.optional(),
    status: RunStatus.optional(),
    ...Paging,
  }),
  output: pageOf(WorkflowRun),
});

export const getWorkflowRun = operation({
  name: 'workflows.runs.get',
  summary: 'Get a run, with its input, arguments and results if they are yours to see',
  route: { method: 'GET', path: runPath, access: ANY_PERSON },
  input: ById,
  output: WorkflowRunDetail,
});

export const cancelWorkflowRun = operation({
  name: 'workflows.runs.cancel',
  summary: 'Stop a run before its next step, and withdraw the proposal that it waits for',
  route: { method: 'POST', path: `${runPath}/cancel`, access: ANY_PERSON },
  input: ById,
  output: WorkflowRun,
});
