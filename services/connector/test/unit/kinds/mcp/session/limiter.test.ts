import { SessionLimiter } from '../../../../../src/kinds/mcp/session/limiter';
import { Session } from '../../../../../src/kinds/mcp/session/session';

test('a caller that finds the limit taken up by sessions that are ending waits for one', async () => {
  const limiter = new SessionLimiter({ ask: async () => ({ items: [] }) }, { max: 1, idleMs: 0 });
  let finishClosing;
  const closing = new Promise((resolve) => (finishClosing = resolve));
  const upstream = { close: () => closing };
  const newSession = () =>
    new Session({
      place: { workspace: 'acme', id: 'browser' },
      open: (session) => limiter.admit(session).then(() => upstream),
      onRetired: () => undefined,
    });
  const first = newSession().reserve();
  await first.opening;
  first.release();
  await limiter.endIdle();

  const { opening } = newSession().reserve();
  finishClosing();
  expect(await opening).toBe('tried');
  expect(limiter.size).toBe(1);
});
