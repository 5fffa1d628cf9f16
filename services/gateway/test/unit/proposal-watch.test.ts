import { listProposalStates } from '@toolgate/contracts/approval';
import { ProposalWatch } from '../../src/feed/proposal-watch';

async function watching(stored: Record<string, string>) {
  const approval = { isDown: false };
  const stateOf = (id: string) => ({ id, version: stored[id] });
  async function ask(operation, _caller, { id }) {
    if (operation === listProposalStates) return Object.keys(stored).map(stateOf);
    if (approval.isDown) throw new Error('down');
    return { state: stateOf(id) };
  }
  const reported: string[] = [];
  const watch = new ProposalWatch({ ask }, 'acme', ({ id, version }) =>
    reported.push(`${id} ${version}`),
  );
  await watch.started;
  return { watch, reported, approval };
}

test('changes whose hints were lost are reported, once', async () => {
  const stored = { same: 'pending', answered: 'pending' };
  const { watch, reported } = await watching(stored);
  Object.assign(stored, { answered: 'declined', fresh: 'pending' });
  await watch.runOnce(1);
  await watch.runOnce(2);
  expect(reported).toEqual(['answered declined', 'fresh pending']);
});

test('the cursor does not pass a change that could not be read', async () => {
  const stored = {};
  const { watch, reported, approval } = await watching(stored);
  const before = watch.completeAt;
  stored.fresh = 'pending';
  approval.isDown = true;
  await expect(watch.runOnce(before + 1)).rejects.toThrow('down');
  expect(watch.completeAt).toBe(before);
  approval.isDown = false;
  await watch.runOnce(before + 2);
  expect([reported, watch.completeAt]).toEqual([['fresh pending'], before + 2]);
});
