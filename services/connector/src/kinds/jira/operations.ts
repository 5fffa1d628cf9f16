import { getJira, setJiraReach } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import type { StoredConnections } from '../../adapter';
import { changeReach } from '../shared/reach';

export function serveJira(context: ServiceContext, stored: StoredConnections): void {
  const { records, serve } = context;

  serve(getJira, async ({ id }, { workspace }) => {
    const { jira } = await stored.readSetup(records, { workspace, id });
    const { site, projects } = found(jira, `Jira connection "${id}"`);
    return { site, projects };
  });

  serve(setJiraReach, async ({ id, projects }, caller) => {
    const changed = await changeReach(context, stored, { caller, id }, (setup) => {
      const jira = found(setup.jira, `Jira connection "${id}"`);
      const sides = { before: { projects: jira.projects }, after: { projects } };
      return { setup: { ...setup, jira: { ...jira, projects } }, ...sides };
    });
    return { site: changed.setup.jira.site, projects };
  });
}
