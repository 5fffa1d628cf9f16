import type { PastCalls } from '@toolgate/contracts/audit';
import type { Replay, UnjudgedWhy } from '@toolgate/contracts/policy';
import type { Shift } from './comparison';

const MAX_ROWS = 1000;
const MAX_EXAMPLES = 3;

type Calls = Pick<PastCalls, 'agent' | 'tool'>;
type Row = Omit<Replay['unjudged_calls'][number], 'why'>;

const mostFirst = <Each extends Row>(rows: Map<string, Each>): Each[] =>
  [...rows]
    .sort(([a, left], [b, right]) => right.calls - left.calls || (a < b ? -1 : 1))
    .map(([, row]) => row);

/** Sums a replay up, in memory that does not grow with the number of calls. */
export class Findings {
  private readonly totals = { calls: 0, changed: 0, unjudged: 0, private: 0, is_cut_short: false };
  private readonly changes = new Map<string, Row & Shift>();
  private readonly unjudged = new Map<string, Row & { why: UnjudgedWhy }>();

  add(calls: Calls, shift: Shift, ids: string[]): void {
    this.totals.calls += ids.length;
    if (shift.from === shift.to) return;
    this.totals.changed += ids.length;
    this.count(this.changes, calls, shift, ids);
  }

  addUnjudged(calls: Calls, why: UnjudgedWhy, ids: string[]): void {
    this.totals.calls += ids.length;
    this.totals.unjudged += ids.length;
    if (why === 'private') this.totals.private += ids.length;
    this.count(this.unjudged, calls, { why }, ids);
  }

  report(): Replay {
    const lists = { changes: mostFirst(this.changes), unjudged_calls: mostFirst(this.unjudged) };
    return { ...this.totals, ...lists };
  }

  private count<Finding extends object>(
    rows: Map<string, Row & Finding>,
    { agent, tool }: Calls,
    finding: Finding,
    ids: string[],
  ): void {
    const key = `${agent} ${Object.values(finding).join(' ')} ${tool}`;
    let row = rows.get(key);
    if (row === undefined) {
      if (rows.size >= MAX_ROWS) return void (this.totals.is_cut_short = true);
      row = { agent, tool, ...finding, calls: 0, examples: [] };
      rows.set(key, row);
    }
    row.calls += ids.length;
    row.examples.push(...ids.slice(0, MAX_EXAMPLES - row.examples.length));
  }
}
