import { AGENTS, EVERY_AGENT, LAST_STOPS, WORKSPACES } from '@toolgate/contracts/workspace';
import type { Change } from '@toolgate/service';

/** Dates each stop of agents, so that an earlier call is refused even once the stop is lifted. */
export async function noteStops(change: Change): Promise<void> {
  const stop = { at: Date.now() };
  for (const { kind, workspace, id } of [...change.writes.values()]) {
    if (kind === WORKSPACES.name && (await change.get(WORKSPACES, workspace, id))?.agents_stopped) {
      await change.set(LAST_STOPS, { workspace, id: EVERY_AGENT }, stop, false);
    }
    if (kind === AGENTS.name && (await change.get(AGENTS, workspace, id))?.enabled === false) {
      await change.set(LAST_STOPS, { workspace, id }, stop, false);
    }
  }
}
