import { Recorder } from '../../src/writer/recorder';

test('after a failure, the next commit is not hurried as a heavy one would be', async () => {
  const partition = { readPosition: () => Promise.reject(new Error('No database.')) };
  const recorder = new Recorder({}, {}, partition);
  recorder.isHeavy = true;

  await expect(recorder.runOnce()).rejects.toThrow('No database.');
  expect(recorder.isHeavy).toBe(false);
});
