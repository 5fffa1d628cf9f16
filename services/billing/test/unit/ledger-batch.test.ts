import { BillingSettings } from '@toolgate/contracts/billing';
import fc from 'fast-check';
import { LedgerBatch, type Movement } from '../../src/ledger/batch';
import { balanceOf, emptyAccount, type Entry } from '../../src/ledger/documents';

const SEEDED = { seed: 5, numRuns: 500 };
const SETTINGS = BillingSettings.parse({
  monthly_budget_usd: 0.0003,
  agent_budgets_usd: { a: 0.0001 },
});
const MONTHS = [Date.UTC(2027, 0, 31), Date.UTC(2027, 1, 1)];

// Few ids, so that movements often come twice or out of order.
const id = fc.nat(15).map(String);
const amount = fc.nat(100);
const reserve = fc
  .record({
    id,
    quoted: amount,
    agent: fc.constantFrom('a', 'constructor'),
    at: fc.constantFrom(...MONTHS),
  })
  .map(({ id, ...rest }): Movement => ({
    kind: 'reserve',
    id,
    reservation: {
      _id: id,
      workspace: 'w',
      call_id: id,
      endpoint: 'e',
      tool: 't',
      note: '',
      ...rest,
    },
  }));
const movements = fc.array(
  fc.oneof(
    fc.record({
      kind: fc.constant('grant' as const),
      id,
      micros: amount,
      by: fc.constant('owner'),
    }),
    reserve,
    fc.record({
      kind: fc.constant('settle' as const),
      id,
      charged: fc.option(amount, { nil: undefined }),
    }),
  ),
  { maxLength: 80, size: 'max' },
);

function openBatch() {
  const stored = {
    account: emptyAccount('w'),
    tallies: new Map(),
    reservations: new Map(),
    grantIds: new Set<string>(),
  };
  return new LedgerBatch(stored, SETTINGS, 0);
}

/** The totals as the entries alone give them. */
function replay(entries: Entry[]) {
  const sum = (some: Entry[]) => some.reduce((total, { micros }) => total + micros, 0);
  const of = (...kinds: string[]) => entries.filter(({ kind }) => kinds.includes(kind));
  const closed = new Set(of('settle', 'release').map(({ call_id }) => call_id));
  const reserved = sum(of('reserve').filter(({ call_id }) => !closed.has(call_id)));
  const freed = sum(of('reserve').filter(({ call_id }) => closed.has(call_id)));
  const balance = sum(of('grant')) - sum(of('reserve')) + freed - sum(of('settle'));
  return { granted: sum(of('grant')), reserved, spent: sum(of('settle')), balance };
}

test('grants always equal balance plus reserved plus spent, as the entries show', () => {
  fc.assert(
    fc.property(movements, (all) => {
      const batch = openBatch();
      const { account, tallies } = batch.stored;
      for (const movement of all) {
        batch.apply(movement);
        const { granted, reserved, spent } = account;
        expect({ granted, reserved, spent, balance: balanceOf(account) }).toEqual(
          replay(batch.entries),
        );
      }
      const rows = [...tallies.values()].filter(({ endpoint }) => endpoint);
      expect(rows.reduce((sum, { spent }) => sum + spent, 0)).toBe(account.spent);
      expect(new Set(batch.entries.map(({ _id }) => _id)).size).toBe(batch.entries.length);
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

test('while charges keep within their quotes, no balance or budget is overdrawn', () => {
  fc.assert(
    fc.property(movements, (all) => {
      const batch = openBatch();
      const { account, reservations, tallies } = batch.stored;
      return all.every((movement) => {
        const quoted = reservations.get(movement.id)?.quoted ?? 0;
        batch.apply(
          movement.kind === 'settle'
            ? { ...movement, charged: Math.min(movement.charged ?? 0, quoted) }
            : movement,
        );
        const isWithin = [...tallies.values()].every(
          ({ agent, spent, reserved }) => spent + reserved <= (agent === 'a' ? 100 : 300),
        );
        return isWithin && balanceOf(account) >= 0;
      });
    }),
    SEEDED,
  );
});

test('a call that was refused stays refused when credits arrive', () => {
  fc.assert(
    fc.property(reserve, (movement) => {
      const batch = openBatch();
      batch.apply(movement);
      const first = structuredClone(batch.stored.reservations.get(movement.id));
      batch.apply({ kind: 'grant', id: 'g', micros: 1000, by: 'owner' });
      batch.apply(movement);
      expect(batch.stored.reservations.get(movement.id)).toEqual(first);
      expect(batch.stored.account.reserved).toBe(0);
    }),
    SEEDED,
  );
});
