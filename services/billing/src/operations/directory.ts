import { MONID, searchDirectory } from '@toolgate/contracts/billing';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import type { ServiceContext } from '@toolgate/service';
import type { Directory } from '../directory/directory';
import { numberIn } from './cursor';

export function serveDirectory(context: ServiceContext, directory: Directory): void {
  context.serve(searchDirectory, async ({ limit, cursor, ...query }, { workspace }) => {
    const { index, readAt } = await directory.copyFor(workspace);
    const matches = index.search(query);
    const start = numberIn(cursor) ?? 0;
    const end = start + limit;
    return {
      items: matches.slice(start, end),
      next_cursor: end < matches.length ? String(end) : null,
      total: matches.length,
      categories: index.categories,
      read_at: new Date(readAt).toISOString(),
    };
  });

  // A copy is made while Monid is up, ahead of the first search.
  context.onStop(
    context.models.watch(CONNECTIONS, ({ workspace, id, after }) => {
      if (id !== MONID || after?.status !== 'ready') return;
      directory.copyFor(workspace).catch((err: unknown) => {
        context.log.debug({ err }, 'Monid’s directory will be read at the first search');
      });
    }),
  );
}
