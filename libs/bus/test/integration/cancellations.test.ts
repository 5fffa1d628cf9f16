import { openBackstage, testServers } from '@toolgate/testing';
import { MAX_CANCELLATIONS } from '../../src/jetstream/streams';

test('an agent that cancels without end pushes out its own cancellations alone', async () => {
  const servers = await testServers();
  const { bus, close } = await openBackstage(servers.env);
  const cancel = (agent, id) => bus.cancel({ workspace: 'acme', agent, id });
  const live = await bus.followCancellations();
  await cancel('quiet', 'kept');
  for (let from = 0; from < MAX_CANCELLATIONS; from += 1000) {
    await Promise.all(
      Array.from({ length: 1000 }, (_, index) => cancel('noisy', `${from + index}`)),
    );
  }
  await live.confirm();
  const late = await bus.followCancellations();

  const ids = ['kept', '0', `${MAX_CANCELLATIONS - 1}`];
  const covered = [live, late].map((reader) => ids.map((id) => reader.covers({ id })));
  for (const reader of [live, late]) reader.stop();
  await close();
  await servers.stop();
  expect(covered).toEqual(Array(2).fill([true, false, true]));
}, 90_000);
