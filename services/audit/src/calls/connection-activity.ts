import { countCalls, listConnectionActivity } from '@toolgate/contracts/audit';
import { maySee } from '@toolgate/contracts/calls';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import type { ReaderContext } from '../store';
import { byId } from './call-page';
import { toActivity } from './views';

export function serveConnectionActivity(context: ReaderContext): void {
  const { caughtUp, models, serve, serveCaughtUp, store } = context;

  serveCaughtUp(countCalls, async (_input, { workspace }) => ({
    items: await store.daily.count(workspace, Date.now()),
  }));

  serve(listConnectionActivity, async ({ id }, caller) => {
    found(models.get(CONNECTIONS, caller.workspace, id), `connection "${id}"`);
    await caughtUp();
    const ids = await store.daily.recentIds(caller.workspace, id, Date.now());
    const records = (await store.calls.getMany(ids)).sort(byId).reverse();
    const items = records.map((record) => {
      const activity = toActivity(record);
      const { tool, permission, status, received_at } = activity;
      const details = maySee(caller, record) ? activity : undefined;
      return { tool, permission, status, received_at, details };
    });
    return { items, next_cursor: null };
  });
}
