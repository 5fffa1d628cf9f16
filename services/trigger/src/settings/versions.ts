import { getTrigger, getWorkflow } from '@toolgate/contracts/trigger';
import type { ServiceContext } from '@toolgate/service';
import { TRIGGERS, WORKFLOWS } from './records';

export function defineVersions({ versions }: ServiceContext): void {
  versions.define(getWorkflow, async ({ id }, { caller, records }) => {
    const workflow = await records.get(WORKFLOWS, caller.workspace, id);
    return workflow && [workflow.version, workflow.enabled];
  });
  versions.define(getTrigger, async ({ id }, { caller, records }) => {
    const trigger = await records.get(TRIGGERS, caller.workspace, id);
    // Being switched off by Toolgate is no edit, and must not fail somebody's `If-Match`.
    return trigger && [trigger.version, trigger.enabled || trigger.off_because !== undefined];
  });
}
