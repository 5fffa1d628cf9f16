import { applyPart, checkAutomation, type Config } from '@toolgate/contracts/config';
import { stringifyExact } from '@toolgate/contracts/json';
import { takeDifferences, type ServiceContext } from '@toolgate/service';
import { versionOf, type Editor } from './editor';
import { serveExport } from './export';
import { faultsOfAutomation } from './faults';
import { TRIGGERS, withRunner, WORKFLOWS } from './records';
import type { Settings } from './settings';

type Section = 'workflows' | 'triggers';

export function serveFile(context: ServiceContext, settings: Settings): void {
  /** Answers with the ids whose entries differ from the last file's. */
  async function changedIn(editor: Editor, config: Config, name: Section): Promise<Set<string>> {
    const digests = config[name].map(
      (entry) => [entry.id, { digest: settings.sealer.digest(stringifyExact(entry)) }] as const,
    );
    const section = { owner: TRIGGERS.owner, name, workspace: config.workspace.id };
    const differences = await takeDifferences(editor.change, section, new Map(digests));
    return new Set(differences.map(({ id }) => id));
  }

  async function apply(editor: Editor, config: Config): Promise<void> {
    const workspace = config.workspace.id;
    const triggersBefore = await editor.change.list(TRIGGERS, workspace);
    const workflows = await changedIn(editor, config, 'workflows');
    const triggers = await changedIn(editor, config, 'triggers');
    const inFile = new Map<string, string>();

    for (const { enabled, ...workflow } of config.workflows) {
      inFile.set(workflow.id, versionOf(workflow));
      if (!workflows.delete(workflow.id)) continue;
      await editor.switchWorkflow(await editor.saveWorkflow(workflow), enabled);
    }
    for (const id of workflows) await editor.removeWorkflow(id);

    for (const { enabled, ...trigger } of config.triggers) {
      const before = triggersBefore.get(trigger.id);
      const isChanged = triggers.delete(trigger.id);
      // One that was on stays on when the file edits its workflow.
      if (!isChanged && !(before?.enabled && before.changed_by.kind === 'file')) continue;
      const { workflow: id } = trigger;
      const live = id && (await editor.change.get(WORKFLOWS, workspace, id));
      const isReviewed = id === undefined || (!!live && live.version === inFile.get(id));
      const declared = config.workflows.find((workflow) => workflow.id === id);
      const saved = await editor.saveTrigger(withRunner(trigger, declared));
      await editor.switchTrigger(saved, enabled && isReviewed);
    }
    for (const id of triggers) await editor.removeTrigger(id);
  }

  serveExport(context);
  context.serve(checkAutomation, ({ config }) => faultsOfAutomation(config));
  context.serve(applyPart.trigger, ({ config }, caller) =>
    settings.edit(caller, async (editor) => {
      await apply(editor, config);
      return { changes: editor.change.notes.length };
    }),
  );
}
