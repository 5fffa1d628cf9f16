import { SessionRoom } from '../../../../../src/kinds/mcp/session/room';
import { Session } from '../../../../../src/kinds/mcp/session/session';

test('a caller that finds the room full of sessions that are ending waits for one', async () => {
  const room = new SessionRoom({ ask: async () => ({ items: [] }) }, { max: 1, idleMs: 0 });
  let finishClosing;
  const closing = new Promise((resolve) => (finishClosing = resolve));
  const upstream = { close: () => closing };
  const newSession = () =>
    new Session({
      place: { workspace: 'acme', id: 'browser' },
      open: (session) => room.admit(session).then(() => upstream),
      onRetired: () => undefined,
    });
  const first = newSession().reserve();
  await first.opening;
  first.release();
  await room.endIdle();

  const { opening } = newSession().reserve();
  finishClosing();
  expect(await opening).toBe('tried');
  expect(room.size).toBe(1);
});
