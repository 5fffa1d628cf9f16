import { predates } from '@toolgate/contracts/calls';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import {
  disableWorkflow,
  draftWorkflow,
  enableWorkflow,
  getWorkflow,
  listWorkflows,
  removeWorkflow,
  reviewWorkflow,
  setWorkflow,
  Workflow,
} from '@toolgate/contracts/trigger';
import { assertAgentIsOn, type RecordReader, type ServiceContext } from '@toolgate/service';
import { faultOfRunner, faultOfWorkflow, refuseFault } from './faults';
import { personOf, WORKFLOWS, workflowView, type StoredWorkflow } from './records';
import { assertReviewed, type Settings } from './settings';

const MAX_DRAFTS = 20;

function mayManage(
  context: ServiceContext,
  caller: Caller,
  workflow: Workflow | StoredWorkflow,
): boolean {
  return caller.role !== 'member' || personOf(context, caller.workspace, workflow) === caller.id;
}

/** To a member, a workflow that does not run for them does not exist. */
export async function findWorkflow(
  context: ServiceContext,
  caller: Caller,
  id: string,
  reader: RecordReader = context.records,
): Promise<StoredWorkflow> {
  const workflow = await reader.get(WORKFLOWS, caller.workspace, id);
  const isVisible = workflow && mayManage(context, caller, workflow);
  return found(isVisible ? workflow : undefined, `workflow "${id}"`);
}

function idIsTaken(id: string): ToolgateError {
  const why = `The id "${id}" belongs to a workflow that is not yours to replace.`;
  return new ToolgateError('conflict', { why, next_step: 'Choose another id.' });
}

function serveDrafts(context: ServiceContext, settings: Settings): void {
  context.serve(draftWorkflow, async (draft, caller) => {
    assertAgentIsOn(context.models, caller.workspace, caller.id);
    const workflow = Workflow.parse({ ...draft, agent: caller.id });
    refuseFault(faultOfRunner(context, caller.workspace, workflow) ?? faultOfWorkflow(workflow));
    // An agent may change only its own draft, and only until a person has switched or edited it.
    const isOwnDraft = ({ changed_by, changed_at }: StoredWorkflow): boolean =>
      changed_by.kind === 'agent' &&
      changed_by.id === caller.id &&
      !predates(Date.parse(changed_at), caller);

    const stored = await settings.edit(caller, async (editor) => {
      const present = await editor.change.list(WORKFLOWS, caller.workspace);
      const before = present.get(draft.id);
      if (before && !isOwnDraft(before)) throw idIsTaken(draft.id);
      if (!before && [...present.values()].filter(isOwnDraft).length >= MAX_DRAFTS) {
        throw new ToolgateError('conflict', {
          why: `This agent has ${MAX_DRAFTS} drafts that nobody has reviewed.`,
          next_step: 'Ask a person to switch on or remove some.',
        });
      }
      return editor.saveWorkflow(workflow);
    });
    const { person = 'an owner or admin', tools } = await settings.review(caller, stored, stored);
    const next_step = `It is saved off. Ask ${person} to review it and switch it on.`;
    return { id: draft.id, tools, next_step };
  });
}

export function serveWorkflows(context: ServiceContext, settings: Settings): void {
  serveDrafts(context, settings);

  context.versions.define(getWorkflow, async ({ id }, { caller, records }) => {
    const workflow = await records.get(WORKFLOWS, caller.workspace, id);
    return workflow && [workflow.version, workflow.enabled];
  });

  context.serve(listWorkflows, (paging, caller) => {
    const all = [...context.models.list(WORKFLOWS, caller.workspace).values()];
    const visible = all.filter((workflow) => mayManage(context, caller, workflow));
    const page = pageThrough(visible, paging, ({ id }) => id);
    return { ...page, items: page.items.map(workflowView) };
  });

  context.serve(getWorkflow, async ({ id }, caller) =>
    workflowView(await findWorkflow(context, caller, id)),
  );

  context.serve(setWorkflow, (workflow, caller) => {
    refuseFault(faultOfRunner(context, caller.workspace, workflow) ?? faultOfWorkflow(workflow));
    if (!mayManage(context, caller, workflow)) {
      const why = 'A member can save only a workflow whose agent acts for them.';
      throw new ToolgateError('forbidden', { why });
    }
    return settings.edit(caller, async (editor) => {
      const before = await editor.change.get(WORKFLOWS, caller.workspace, workflow.id);
      if (before && !mayManage(context, caller, before)) throw idIsTaken(workflow.id);
      return workflowView(await editor.saveWorkflow(workflow));
    });
  });

  context.serve(removeWorkflow, ({ id }, caller) =>
    settings.edit(caller, async (editor) => {
      await findWorkflow(context, caller, id, editor.change);
      await editor.removeWorkflow(id);
      return {};
    }),
  );

  context.serve(reviewWorkflow, async ({ id }, caller) => {
    const workflow = await findWorkflow(context, caller, id);
    return { version: workflow.version, ...(await settings.review(caller, workflow, workflow)) };
  });

  context.serve(enableWorkflow, ({ id, version }, caller) =>
    settings.edit(caller, async (editor) => {
      const workflow = await findWorkflow(context, caller, id, editor.change);
      assertReviewed(version, workflow.version);
      return workflowView(await editor.switchWorkflow(workflow, true));
    }),
  );

  context.serve(disableWorkflow, ({ id }, caller) =>
    settings.edit(caller, async (editor) => {
      const workflow = await findWorkflow(context, caller, id, editor.change);
      return workflowView(await editor.switchWorkflow(workflow, false));
    }),
  );
}
