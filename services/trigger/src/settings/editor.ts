import { ToolgateError } from '@toolgate/contracts/errors';
import { sortKeys, stringifyExact } from '@toolgate/contracts/json';
import type { Caller, RecordKind } from '@toolgate/contracts/primitives';
import type { Trigger, Workflow } from '@toolgate/contracts/trigger';
import { sha256, type Change, type RecordReader, type Sealer } from '@toolgate/service';
import {
  attributionOf,
  switched,
  TRIGGER_SECRETS,
  TRIGGERS,
  WORKFLOWS,
  type StoredTrigger,
  type StoredWorkflow,
  type TriggerSecrets,
} from './records';

const MAX_OF_EACH = 500;

const placeOf = (workspace: string, id: string): string => `trigger ${workspace} ${id}`;

export async function openSecrets(
  reader: RecordReader,
  sealer: Sealer,
  { workspace, id }: { workspace: string; id: string },
): Promise<TriggerSecrets> {
  const stored = await reader.get(TRIGGER_SECRETS, workspace, id);
  return stored ? sealer.open(stored.sealed, placeOf(workspace, id)) : {};
}

export function versionOf(workflow: Workflow): string {
  return sha256(stringifyExact(workflow));
}

/** Every change to workflows and triggers, in one transaction. Whatever is edited ends up off. */
export class Editor {
  private readonly workspace: string;

  constructor(
    readonly change: Change,
    private readonly caller: Caller,
    private readonly sealer: Sealer,
  ) {
    this.workspace = caller.workspace;
  }

  async saveWorkflow(workflow: Workflow): Promise<StoredWorkflow> {
    const { steps, ...fields } = workflow;
    const version = versionOf(workflow);
    const before = await this.findWithinLimit(WORKFLOWS, workflow.id);
    if (before?.version === version) return before;
    const off = switched(false, this.caller);
    const after = { ...fields, steps_json: stringifyExact(steps), version, ...off };
    await this.change.set(WORKFLOWS, this.where(workflow.id), after);
    await this.stopTriggersOf(workflow.id, 'Its workflow was edited.');
    return after;
  }

  async removeWorkflow(id: string): Promise<void> {
    await this.change.set(WORKFLOWS, this.where(id), undefined);
    await this.stopTriggersOf(id, 'Its workflow was removed.');
  }

  switchWorkflow(workflow: StoredWorkflow, enabled: boolean): Promise<StoredWorkflow> {
    return this.turn(WORKFLOWS, workflow, enabled);
  }

  /** `keptDelivery` stands in for a `deliver_to` that the trigger lacks. */
  async saveTrigger(
    trigger: Trigger,
    keptDelivery?: TriggerSecrets['deliver_to'],
  ): Promise<StoredTrigger> {
    const { id, webhook } = trigger;
    const isGuarded = this.caller.kind !== 'file';
    const deliver_to = trigger.deliver_to ? { ...trigger.deliver_to, isGuarded } : keptDelivery;
    const secrets: TriggerSecrets = { webhook: webhook?.secret, deliver_to };
    const fields = {
      ...trigger,
      webhook: webhook && { scheme: webhook.scheme },
      deliver_to: deliver_to && { host: new URL(deliver_to.url).host },
    };
    const version = this.sealer.digest(sortKeys([fields, secrets]));
    const before = await this.findWithinLimit(TRIGGERS, id);
    if (before?.version === version) return before;
    const off = switched(false, this.caller);
    const saved = attributionOf(off);
    const earlier = await openSecrets(this.change, this.sealer, this.where(id));
    const chosen = earlier.webhook === secrets.webhook ? before?.secret_chosen : saved;
    const after = { ...fields, version, ...off, saved, secret_chosen: webhook && chosen };
    const sealed = this.sealer.seal(secrets, placeOf(this.workspace, id));
    await this.change.set(TRIGGER_SECRETS, this.where(id), { sealed });
    await this.change.set(TRIGGERS, this.where(id), after);
    return after;
  }

  async removeTrigger(id: string): Promise<void> {
    await this.change.set(TRIGGER_SECRETS, this.where(id), undefined);
    await this.change.set(TRIGGERS, this.where(id), undefined);
  }

  switchTrigger(trigger: StoredTrigger, enabled: boolean, why?: string): Promise<StoredTrigger> {
    if (trigger.enabled === enabled) return Promise.resolve(trigger);
    return this.turn(TRIGGERS, { ...trigger, off_because: why }, enabled);
  }

  private async turn<Value extends StoredTrigger | StoredWorkflow>(
    kind: RecordKind<Value>,
    before: Value,
    enabled: boolean,
  ): Promise<Value> {
    if (before.enabled === enabled) return before;
    const after = { ...before, ...switched(enabled, this.caller) };
    const action = `${kind.name}.${enabled ? 'enabled' : 'disabled'}`;
    await this.change.set(kind, this.where(before.id), after, { action });
    return after;
  }

  /** A trigger's agent may be able to do more than the workflow's, so each is reviewed anew. */
  private async stopTriggersOf(workflow: string, why: string): Promise<void> {
    for (const trigger of (await this.change.list(TRIGGERS, this.workspace)).values()) {
      if (trigger.workflow === workflow) await this.switchTrigger(trigger, false, why);
    }
  }

  /** Answers with the record that has the id now, if one does. */
  private async findWithinLimit<Value>(
    kind: RecordKind<Value>,
    id: string,
  ): Promise<Value | undefined> {
    const present = await this.change.list(kind, this.workspace);
    if (present.has(id) || present.size < MAX_OF_EACH) return present.get(id);
    throw new ToolgateError('conflict', {
      why: `A workspace may have ${MAX_OF_EACH} ${kind.name}s.`,
      next_step: 'Remove one first.',
    });
  }

  private where(id: string): { workspace: string; id: string } {
    return { workspace: this.workspace, id };
  }
}
