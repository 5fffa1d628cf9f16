import type { Replay } from '@toolgate/contracts/policy';
import { describeUnjudged } from '@toolgate/wording';
import { table } from './layout';

export function describeReplay(replay: Replay): string {
  const { calls, changed, changes, unjudged, unjudged_calls } = replay;
  const rows = changes.map(({ examples: [example], ...row }) => ({ ...row, example }));
  const parts = [
    `${changed} of ${calls} past calls would get another verdict. Nothing was changed.`,
    changed > 0 && table(rows, ['agent', 'tool', 'from', 'to', 'code', 'calls', 'example']),
    unjudged > 0 && describeUnjudged(replay).join('\n'),
    unjudged > 0 && table(unjudged_calls, ['agent', 'tool', 'why', 'calls']),
    replay.is_cut_short && 'Some rows are left out. The totals are whole.',
  ];
  return parts.filter(Boolean).join('\n\n');
}
