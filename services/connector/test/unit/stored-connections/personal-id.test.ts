import { CONNECTIONS } from '@toolgate/contracts/connector';
import { FORMER_CONNECTIONS } from '@toolgate/contracts/workspace';
import type { RecordReader } from '@toolgate/service';
import { unusedPlace } from '../../../src/stored-connections/personal';

test('a personal connection gets neither the id of a present one nor that of a removed one', async () => {
  const stored = new Map<unknown, string>([
    [CONNECTIONS, 'my-linear-present'],
    [FORMER_CONNECTIONS, 'my-linear-removed'],
  ]);
  const reader = {
    get: async (kind, _, id) => (stored.get(kind) === id ? {} : undefined),
  } as RecordReader;
  const draws = ['present', 'removed', 'fresh'];
  const place = await unusedPlace(reader, { workspace: 'acme', app: 'linear' }, () =>
    String(draws.shift()),
  );
  expect(place).toEqual({ workspace: 'acme', id: 'my-linear-fresh' });
});
