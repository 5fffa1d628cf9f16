import type { ToolgateClient } from '@toolgate/client';
import { getSpend, searchDirectory } from '@toolgate/contracts/billing';
import { seedLedger } from './seed';
import { endpointsFor, withToolgate, type Bench } from './set-up';

const DIRECTORY_SIZE = 25_000;
const LEDGER_ENTRIES = 1_000_000;
const CALLERS = 64;
const WARM_UP_MS = 2000;
const MEASURED_MS = 5000;
const REQUESTS = 100;
const QUERIES = ['reviews', 'google maps reviews', 'provider-17', 'nothing-like-it', 'e', ''];

function report(what: string, figure: string, isMet: boolean): void {
  console.log(`${what}: ${figure} (target ${isMet ? 'met' : 'MISSED'})`);
  if (!isMet) process.exitCode = 1;
}

async function timeRequests(
  what: string,
  targetMs: number,
  ask: (turn: number) => Promise<unknown>,
): Promise<void> {
  const times: number[] = [];
  for (let turn = 0; turn < REQUESTS * 1.2; turn += 1) {
    const started = performance.now();
    await ask(turn);
    times.push(performance.now() - started);
  }
  const sorted = times.slice(-REQUESTS).sort((left, right) => left - right);
  const [median, p95] = [0.5, 0.95].map((share) => sorted[REQUESTS * share]) as [number, number];
  report(what, `median ${median.toFixed(1)} ms, p95 ${p95.toFixed(1)} ms`, p95 < targetMs);
}

async function callFor(durationMs: number, agent: ToolgateClient): Promise<number> {
  const started = performance.now();
  let calls = 0;
  async function keepCalling(): Promise<void> {
    while (performance.now() - started < durationMs) {
      const { status, error } = await agent.call('monid__paid', { body: { calls } });
      if (status !== 'succeeded') throw new Error(`A call ended ${status}: ${error?.why}`);
      calls += 1;
    }
  }
  await Promise.all(Array.from({ length: CALLERS }, keepCalling));
  return calls / ((performance.now() - started) / 1000);
}

const PARTS: Record<string, (bench: Bench) => Promise<void>> = {
  async search({ owner }) {
    await timeRequests(`Search of ${DIRECTORY_SIZE} endpoints`, 20, (turn) =>
      owner.run(searchDirectory, { q: QUERIES[turn % QUERIES.length] }),
    );
  },
  async calls({ agent, owner, monid }) {
    await callFor(WARM_UP_MS, agent);
    const perSecond = await callFor(MEASURED_MS, agent);
    const { month_spent_micros } = await owner.run(getSpend, {});
    if (month_spent_micros !== monid.chargedMicros) throw new Error('The ledger is not balanced.');
    report('Paid calls on one balance', `${perSecond.toFixed(0)} a second`, perSecond >= 300);
  },
  async spend({ owner, mongodbUrl }) {
    await seedLedger(mongodbUrl, LEDGER_ENTRIES);
    await timeRequests(`Spend with ${LEDGER_ENTRIES} entries`, 50, () => owner.run(getSpend, {}));
  },
};

const named = process.argv.slice(2);
await withToolgate(endpointsFor(DIRECTORY_SIZE), async (bench) => {
  const { total } = await bench.owner.run(searchDirectory, {});
  if (total !== DIRECTORY_SIZE) throw new Error(`The directory holds ${total} endpoints.`);
  for (const [name, measure] of Object.entries(PARTS)) {
    if (named.length === 0 || named.includes(name)) await measure(bench);
  }
});
