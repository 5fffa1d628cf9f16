import { z } from 'zod';
import { getRun, listRuns } from '../billing/operations/billing';
import { CallRequest } from '../calls/call';
import { MAX_WAIT_SECONDS } from '../primitives/limits';
import { Id } from '../primitives/names';
import type { Permission } from '../primitives/tools';
import {
  describeTool,
  getHome,
  readGuide,
  searchTools,
  whoami,
} from '../guide-generator/operations/guide';
import { draftWriteUp } from '../guide-generator/operations/write-ups';
import type { Operation } from '../operation/operation';
import { checkCall } from '../policy/operations/checks';
import { draftWorkflow } from '../trigger/operations/workflows';

export interface CoreTool {
  permission: Permission;
  description: string;
  input: z.ZodObject;
  /** What serves it. Its output is the tool's result, and a `Call` is told as any call is. */
  operation?: Operation;
  /** It calls the tool that it names, and is listed only in search mode. */
  standsForOthers?: true;
}

function servedBy(operation: Operation<z.ZodObject>, description: string): CoreTool {
  return { permission: 'read', description, input: operation.input, operation };
}

const CallId = Id.describe('The id of one of your calls, such as "call_…".');

/** Toolgate's own tools. They give an agent no access that it lacks, so every agent has them. */
export const CORE_TOOLS = {
  core_agent_whoami: servedBy(
    whoami,
    'Self-check: whom you act as, the tools that you have and lack, your waiting calls and limits.',
  ),
  core_guide: servedBy(readGuide, 'Read your guide: how to work here, each app, and ready jobs.'),
  core_workspace_home: servedBy(getHome, 'See the workspace’s apps and your open proposals.'),
  core_tool_search: servedBy(searchTools, 'Find your tools by what they do.'),
  core_tool_describe: servedBy(
    describeTool,
    'Get a tool’s inputs, an example, its price and errors, and whether it will wait.',
  ),
  core_tool_call: {
    permission: 'write',
    description: 'Call a tool that core_tool_search found. Describe it first.',
    input: CallRequest,
    standsForOthers: true,
  },
  core_write_up: {
    ...servedBy(
      draftWriteUp,
      'Draft a feature request or problem report. A person decides whether it is sent.',
    ),
    permission: 'write',
  },
  core_workflow_draft: {
    ...servedBy(
      draftWorkflow,
      'Draft a repeated job as a list of tool calls. It is saved off until a person switches it on.',
    ),
    permission: 'write',
  },
  core_call_wait: {
    permission: 'read',
    description:
      'Wait for one of your calls that is running or awaiting approval, and get its outcome. ' +
      'It never runs the call again.',
    input: z.object({
      call_id: CallId,
      seconds: z.number().min(0).max(MAX_WAIT_SECONDS).default(4).describe('How long to wait.'),
    }),
  },
  core_call_withdraw: {
    permission: 'write',
    description: 'Withdraw one of your calls that awaits approval and is no longer needed.',
    input: z.object({ call_id: CallId }),
  },
  core_quote: servedBy(
    checkCall,
    'Get the most that a paid call can cost, in millionths of a dollar, and whether it would ' +
      'run. It runs nothing and is free. Ask before each paid call.',
  ),
  core_runs_list: servedBy(
    listRuns,
    'List the paid calls that you have made, each with a note of what it asked for. ' +
      'Look here before you pay for the same data again.',
  ),
  core_runs_read: servedBy(getRun, 'Read the result of one of your paid calls again, for free.'),
} satisfies Record<string, CoreTool>;
