import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough, type ParsedInputOf } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import {
  disableTrigger,
  enableTrigger,
  getTrigger,
  listTriggers,
  removeTrigger,
  reviewTrigger,
  setTrigger,
  type TriggerSettings,
  type TriggerView,
} from '@toolgate/contracts/trigger';
import { assertPublicUrl } from '@toolgate/http';
import { sha256, type RecordReader, type ServiceContext } from '@toolgate/service';
import { openSecrets, type Editor } from './editor';
import { faultOfRunner, faultOfTrigger, refuseFault } from './faults';
import {
  TRIGGERS,
  triggerView,
  withRunner,
  WORKFLOWS,
  type StoredTrigger,
  type StoredWorkflow,
} from './records';
import { assertReviewed, type Settings } from './settings';

interface Reviewable {
  trigger: StoredTrigger;
  workflow?: StoredWorkflow;
  /** Covers the trigger and its workflow. */
  version: string;
}

async function findTrigger(
  reader: RecordReader,
  { workspace }: Caller,
  id: string,
): Promise<StoredTrigger> {
  return found(await reader.get(TRIGGERS, workspace, id), `trigger "${id}"`);
}

async function workflowOf(
  reader: RecordReader,
  { workspace }: Caller,
  { workflow: id }: TriggerSettings | StoredTrigger,
): Promise<StoredWorkflow | undefined> {
  if (id === undefined) return undefined;
  return found(await reader.get(WORKFLOWS, workspace, id), `workflow "${id}"`);
}

async function reviewable(reader: RecordReader, caller: Caller, id: string): Promise<Reviewable> {
  const trigger = await findTrigger(reader, caller, id);
  const workflow = await workflowOf(reader, caller, trigger);
  return { trigger, workflow, version: sha256(`${trigger.version} ${workflow?.version}`) };
}

export function serveTriggers(context: ServiceContext, settings: Settings): void {
  const { models, records } = context;
  const viewOf = (trigger: StoredTrigger, { workspace }: Caller): TriggerView =>
    triggerView(trigger, workspace, context.settings.publicUrl);

  async function save(
    editor: Editor,
    { keep_deliver_to, ...given }: ParsedInputOf<typeof setTrigger>,
    caller: Caller,
  ): Promise<StoredTrigger> {
    const where = { workspace: caller.workspace, id: given.id };
    const kept = await openSecrets(editor.change, settings.sealer, where);
    const webhook = given.webhook && { secret: kept.webhook, ...given.webhook };
    refuseFault(faultOfTrigger({ ...given, webhook }));
    const workflow = await workflowOf(editor.change, caller, given);
    const trigger = withRunner({ ...given, webhook }, workflow);
    refuseFault(faultOfRunner(context, caller.workspace, trigger));
    if (trigger.deliver_to) assertPublicUrl(trigger.deliver_to.url);
    const isKept = keep_deliver_to && trigger.workflow === undefined;
    return editor.saveTrigger(trigger, isKept ? kept.deliver_to : undefined);
  }

  context.versions.define(getTrigger, async ({ id }, { caller, records: reader }) => {
    const trigger = await reader.get(TRIGGERS, caller.workspace, id);
    // Being switched off by Toolgate is no edit, and must not fail somebody's `If-Match`.
    return trigger && [trigger.version, trigger.enabled || trigger.off_because !== undefined];
  });

  context.serve(listTriggers, (paging, caller) => {
    const all = models.list(TRIGGERS, caller.workspace).values();
    const page = pageThrough(all, paging, ({ id }) => id);
    return { ...page, items: page.items.map((trigger) => viewOf(trigger, caller)) };
  });

  context.serve(getTrigger, async ({ id }, caller) =>
    viewOf(await findTrigger(records, caller, id), caller),
  );

  context.serve(setTrigger, async (trigger, caller) =>
    viewOf(await settings.edit(caller, (editor) => save(editor, trigger, caller)), caller),
  );

  context.serve(removeTrigger, ({ id }, caller) =>
    settings.edit(caller, async (editor) => {
      await findTrigger(editor.change, caller, id);
      await editor.removeTrigger(id);
      return {};
    }),
  );

  context.serve(reviewTrigger, async ({ id }, caller) => {
    const { trigger, workflow, version } = await reviewable(records, caller, id);
    const review = await settings.review(caller, trigger, workflow);
    return { version, trigger: viewOf(trigger, caller), ...review };
  });

  context.serve(enableTrigger, ({ id, version: reviewed }, caller) =>
    settings.edit(caller, async (editor) => {
      const { trigger, workflow, version } = await reviewable(editor.change, caller, id);
      assertReviewed(reviewed, version);
      if (workflow && !workflow.enabled) {
        throw new ToolgateError('conflict', {
          why: `The workflow "${workflow.id}" is off.`,
          next_step: 'Review it and switch it on first.',
        });
      }
      return viewOf(await editor.switchTrigger(trigger, true), caller);
    }),
  );

  context.serve(disableTrigger, ({ id }, caller) =>
    settings.edit(caller, async (editor) => {
      const trigger = await findTrigger(editor.change, caller, id);
      return viewOf(await editor.switchTrigger(trigger, false), caller);
    }),
  );
}
