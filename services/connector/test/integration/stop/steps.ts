import { hasEnded } from '@toolgate/contracts/calls';
import { secretOf, waitFor } from '@toolgate/testing';

/** What the tests of stopping do with one Toolgate, whose owner is `ada`. */
export function stepsOn(toolgate) {
  const as = (id: string) => toolgate.as(secretOf(id));
  const owner = as('ada');
  const latestOf = async (agent: string) =>
    (await owner.run('activity.list', { agent, limit: 1 })).items[0];

  /** Waits until what `start` begins is the agent's latest call on record, and has been cleared. */
  async function cleared(agent: string, start: () => Promise<unknown>) {
    const before = await latestOf(agent);
    // Some stops take the key away, with which the client would go on waiting.
    start().catch(() => undefined);
    return waitFor(async () => {
      const call = await latestOf(agent);
      return call?.id !== before?.id && call.connection && call.status === 'running' && call;
    });
  }

  return {
    as,
    owner,
    cleared,
    place: (agent: string, tool: string, args: object) =>
      cleared(agent, () => as(agent).call(tool, args)),
    /** As the owner sees it, who still can when its agent or key is gone. */
    ended: ({ id }) =>
      waitFor(async () => {
        const call = await owner.run('activity.get', { id });
        return hasEnded(call.status) && call;
      }),
  };
}
