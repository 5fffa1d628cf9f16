import { free, fromUtf8, toUtf8 } from '@toolgate/text';

test.each([0, 1, 50_000, 200_000])(
  '%i repeats of mixed text become bytes and come back',
  (count) => {
    const text = 'aé—😀'.repeat(count);
    const bytes = toUtf8(['salt', text]);
    toUtf8(['Another text must not overwrite it.']);
    expect(bytes.equals(Buffer.from(`salt${text}`))).toBe(true);
    // Cut inside a character.
    expect(fromUtf8([bytes.subarray(0, 6), bytes.subarray(6)]) === `salt${text}`).toBe(true);
  },
);

test('freeing a part of a buffer leaves the rest', () => {
  const whole = Buffer.alloc(100_000, 1);
  free(whole.subarray(0, 50_000));
  expect(whole.at(-1)).toBe(1);
});
