import { getJira, setJiraReach } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import { readAddress, saveConnection, tryConnection } from '../../operations/store';

export async function serveJira(context: ServiceContext): Promise<void> {
  const { records, serve } = context;
  const sealer = await context.openSealer();

  serve(getJira, async ({ id }, { workspace }) => {
    const { jira } = await readAddress(records, sealer, { workspace, id });
    const { site, projects } = found(jira, `Jira connection "${id}"`);
    return { site, projects };
  });

  serve(setJiraReach, async ({ id, projects }, caller) => {
    const place = { workspace: caller.workspace, id };
    const site = await records.change(caller, async (change) => {
      const stored = await readAddress(change, sealer, place);
      const jira = found(stored.jira, `Jira connection "${id}"`);
      const address = { ...stored, jira: { ...jira, projects } };
      await saveConnection(change, sealer, place, { settings: {}, address });
      const sides = { before: { projects: jira.projects }, after: { projects } };
      change.note(place.workspace, { action: 'connection.reach_changed', target: id, ...sides });
      return jira.site;
    });
    await tryConnection(context, place, { again: false });
    return { site, projects };
  });
}
