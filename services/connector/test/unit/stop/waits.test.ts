import { setImmediate as nextTurn } from 'node:timers/promises';
import { Waits } from '../../../src/dispatch/waits';

test('while settings never stop changing, a long queue is reviewed whole, a few at a time', async () => {
  let [atOnce, mostAtOnce] = [0, 0];
  const waits = new Waits({
    isClear: () => false,
    async review(job) {
      mostAtOnce = Math.max(mostAtOnce, (atOnce += 1));
      await nextTurn();
      atOnce -= 1;
      if (job.isStopped) job.refusal = { status: 'refused' };
    },
  });
  let finish;
  const work = new Promise((resolve) => (finish = resolve));
  const ahead = Array.from({ length: 2000 }, () => waits.during({}, work));

  expect(await waits.during({ isStopped: true }, work)).toBeUndefined();
  finish('sent');
  expect(new Set(await Promise.all(ahead))).toEqual(new Set(['sent']));
  expect(mostAtOnce).toBeLessThanOrEqual(8);
});
