import type { ToolgateClient } from '@toolgate/client';
import type { ConfigInput } from '@toolgate/contracts/config';
import { MONID_KEY, startMonid, type MonidStandIn, type StandInEndpoint } from '@toolgate/testing';
import { report, reportP95, whole } from '../../shared/figures';
import { openDatabase, startDatabase } from '../../shared/targets/database';
import { BASE_CONFIG, RAISED_LIMITS, startToolgate } from '../../shared/targets/toolgate';
import { timeEach } from '../../shared/timing';
import { endpointsFor } from './endpoints';
import { seedLedger } from './seed';

const DIRECTORY_SIZE = 25_000;
const CALLERS = 64;
const WARM_UP_MS = 2000;
const MEASURED_MS = 5000;
const WARM_UP_REQUESTS = 20;
const REQUESTS = 100;
const TARGETS = { searchMs: 20, callsPerSecond: 300, spendMs: 50 };
const QUERIES = ['reviews', 'google maps reviews', 'provider-17', 'nothing-like-it', 'e', ''];

function configFor({ url, endpoints }: MonidStandIn): ConfigInput {
  const { provider, endpoint } = endpoints[0] as StandInEndpoint;
  const monid = {
    api_key: MONID_KEY,
    base_url: url,
    opening_credits_usd: 1000,
    limits: RAISED_LIMITS,
    endpoints: [{ id: 'paid', provider, endpoint, agents: ['caller'], read_only: true }],
  };
  return { ...BASE_CONFIG, monid };
}

async function timeRequests(ask: (turn: number) => Promise<unknown>): Promise<number[]> {
  return (await timeEach(WARM_UP_REQUESTS + REQUESTS, ask)).slice(WARM_UP_REQUESTS);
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

export async function run(
  folder: string,
  parts: string[],
  { entries }: { entries: number },
): Promise<void> {
  const isChosen = (part: string): boolean => parts.length === 0 || parts.includes(part);
  const monid = await startMonid(endpointsFor(DIRECTORY_SIZE));
  const settings = await startDatabase(folder);
  const { owner, agent } = await startToolgate(folder, configFor(monid), settings);
  const { total } = await owner.run('monid.directory', {});
  if (total !== DIRECTORY_SIZE) throw new Error(`The directory holds ${total} endpoints.`);

  if (isChosen('search')) {
    const times = await timeRequests((turn) =>
      owner.run('monid.directory', { q: QUERIES[turn % QUERIES.length] }),
    );
    reportP95(`Search of ${DIRECTORY_SIZE} endpoints`, times, TARGETS.searchMs);
  }
  if (isChosen('calls')) {
    await callFor(WARM_UP_MS, agent);
    const rate = await callFor(MEASURED_MS, agent);
    const { month_spent_micros } = await owner.run('billing.spend', {});
    if (month_spent_micros !== monid.chargedMicros) throw new Error('The ledger is not balanced.');
    report('Paid calls on one balance', `${whole(rate)} a second`, rate < TARGETS.callsPerSecond);
  }
  if (isChosen('spend')) {
    await seedLedger(openDatabase(settings), entries);
    const times = await timeRequests(() => owner.run('billing.spend', {}));
    reportP95(`Spend with ${entries} entries`, times, TARGETS.spendMs);
  }
}
