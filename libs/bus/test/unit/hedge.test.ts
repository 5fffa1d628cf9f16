import { hedged } from '../../src';

const never = () => new Promise(() => undefined);

test('a request that is lost is made again, and the first to end decides', async () => {
  const attempts = [never, never, async () => 'third'];
  expect(await hedged(1, () => attempts.shift()())).toBe('third');
});

test('a slow first answer still counts', async () => {
  let answer;
  const attempts = [
    () => new Promise((resolve) => (answer = resolve)),
    () => (answer('first'), never()),
  ];
  expect(await hedged(1, () => attempts.shift()())).toBe('first');
});

test('a failure is not tried again', async () => {
  await expect(hedged(1, () => Promise.reject(new Error('No.')))).rejects.toThrow('No.');
});
