import { getRun, grantCredits } from '@toolgate/contracts/billing';
import type { Call } from '@toolgate/contracts/calls';
import { getCall } from '@toolgate/contracts/gateway';
import { openBackstage, waitFor } from '@toolgate/testing';
import mongoose from 'mongoose';
import { given, openShop, scripted, type Shop } from './shop';

let shop: Shop;
let granted = 20_000;

beforeAll(async () => {
  shop = await openShop(
    [scripted('/plain'), scripted('/polled', { isPolled: true })],
    {
      opening_credits_usd: 0.02,
      endpoints: [given('plain'), given('polled')],
    },
    { processes: { billing: 2 } },
  );
});
afterAll(() => shop.close());

async function grant(micros: number) {
  await shop.owner.run(grantCredits, { amount_usd: micros / 1e6 });
  granted += micros;
}

const ended = (call: Call) =>
  waitFor(
    async () => {
      const now = await shop.scout.run(getCall, { id: call.id, wait: 20 });
      return now.status !== 'running' && now;
    },
    { timeoutMs: 50_000 },
  );

const start = (id: string, body: object) => shop.scout.call(`monid__${id}`, { body });

/** Holds the requests of a route, at one moment, until they are let go. */
function holdAt(wanted: (route: string, moment: string) => boolean) {
  const held: (() => void)[] = [];
  shop.monid.intercept = (route, moment) =>
    wanted(route, moment) && new Promise<void>((resolve) => held.push(resolve));
  return {
    reached: (count = 1) => waitFor(() => held.length >= count),
    letGo() {
      shop.monid.intercept = undefined;
      held.forEach((resolve) => resolve());
    },
  };
}

afterEach(async () => {
  const spent = shop.monid.chargedMicros;
  expect(await shop.spend()).toMatchObject({ reserved_micros: 0, credits_micros: granted - spent });
  const entries = await shop.ledger();
  const callsWith = (...kinds: string[]) =>
    entries
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ call_id }) => call_id)
      .sort();
  expect(callsWith('settle', 'release')).toEqual(callsWith('reserve'));
  expect(callsWith('settle')).toHaveLength(shop.monid.runs.length);
  const inputs = shop.monid.runs.map(({ input }) => JSON.stringify(input));
  expect(new Set(inputs).size).toBe(inputs.length);
});

async function rush(round: string) {
  const before = shop.monid.runs.length;
  const calls = await Promise.all(
    Array.from({ length: 200 }, (_, index) => start('plain', { round, index }).then(ended)),
  );
  expect(calls.filter(({ status }) => status === 'succeeded')).toHaveLength(20);
  expect(calls.filter(({ error }) => error?.code === 'out_of_credits')).toHaveLength(180);
  expect(shop.monid.runs).toHaveLength(before + 20);
}

test('200 calls at once with credits for 20 run exactly 20, with two replicas of billing', () =>
  rush('two'));

test('200 calls at once with credits for 20 run exactly 20, with one', async () => {
  await shop.toolgate.kill('billing', { replica: 1, signal: 'SIGTERM' });
  await grant(20_000);
  await rush('one');
});

test('billing is killed while it prices one call and another waits to be settled', async () => {
  await grant(100_000);
  const sending = holdAt((route, moment) => route === 'POST /v1/run' && moment === 'after');
  const settling = start('plain', { step: 'settle' });
  await sending.reached();
  const pricing = holdAt((route) => route === 'POST /v1/inspect');
  const priced = start('plain', { step: 'price' });
  await pricing.reached();

  await shop.toolgate.kill('billing');
  sending.letGo();
  pricing.letGo();
  await shop.toolgate.startService('billing');
  for (const call of [settling, priced]) {
    expect(await ended(await call)).toMatchObject({
      status: 'succeeded',
      cost: { charged_micros: 1000 },
    });
  }
});

test('billing is killed in the midst of reserving and settling', async () => {
  const before = shop.monid.runs.length;
  let killing: Promise<void> | undefined;
  shop.monid.intercept = (route) => {
    if (route === 'POST /v1/run' && shop.monid.runs.length > before + 5) {
      killing ??= shop.toolgate.kill('billing');
    }
  };
  const calls = Array.from({ length: 40 }, (_, index) => start('plain', { step: 'midst', index }));
  await waitFor(() => killing !== undefined);
  await killing;
  await shop.toolgate.startService('billing');
  for (const call of calls) expect((await ended(await call)).status).toBe('succeeded');
});

test('a transaction that a dead replica left open holds up nobody for long', async () => {
  const client = new mongoose.mongo.MongoClient(shop.toolgate.env.MONGODB_URL as string, {
    appName: 'toolgate',
  });
  const session = client.startSession();
  session.startTransaction();
  const accounts = client.db().collection<{ _id: string }>('billing_accounts');
  expect((await accounts.deleteOne({ _id: 'acme' }, { session })).deletedCount).toBe(1);

  // MongoDB itself would free the lock only after the call's hold has ended.
  const call = await start('plain', { step: 'locked' }).finally(() => client.close());
  expect(call.status).toBe('succeeded');
});

/** Spares the test the minute for which a run that is not listed is still expected. */
async function endPatience() {
  const backstage = await openBackstage(shop.toolgate.env);
  await backstage.database
    .collection('connector_paid_runs')
    .updateMany({}, { $set: { answer_by: 0 } });
  await backstage.close();
}

test('the connector is killed before a run arrives, before its answer, and while polling', async () => {
  const count = shop.monid.runs.length;
  const polling = holdAt((route) => route.startsWith('GET /v1/runs/'));
  const polled = start('polled', { script: { status: 'RUNNING' } });
  await polling.reached();
  const answering = holdAt((route, moment) => route === 'POST /v1/run' && moment === 'after');
  const unanswered = start('plain', { step: 'answer' });
  await answering.reached();
  const arriving = holdAt((route) => route === 'POST /v1/run');
  const neverArrived = start('plain', { step: 'arrive' });
  await arriving.reached();

  await shop.toolgate.kill('connector');
  shop.monid.intercept = undefined;
  expect((await shop.spend()).reserved_micros).toBe(3000);
  Object.assign(shop.monid.runs[count] as object, { status: 'COMPLETED' });
  await endPatience();
  await shop.toolgate.startService('connector');

  expect((await ended(await polled)).status).toBe('succeeded');
  expect((await ended(await unanswered)).result?.structuredContent).toEqual({
    got: { step: 'answer' },
  });
  expect(await ended(await neverArrived)).toMatchObject({
    status: 'outcome_unknown',
    cost: { charged_micros: 0 },
  });
});

test('a lost run stays reserved while the run list is down, and is settled and kept after', async () => {
  const answering = holdAt((route, moment) => route === 'POST /v1/run' && moment === 'after');
  const calling = start('plain', { step: 'unlisted' });
  await answering.reached();
  await shop.toolgate.kill('connector');
  shop.monid.intercept = (route) => route === 'GET /v1/runs' && 'cut';
  await endPatience();
  await shop.toolgate.startService('connector');

  const call = await ended(await calling);
  expect([call.status, call.cost]).toEqual(['outcome_unknown', { quoted_micros: 1000 }]);
  expect((await shop.spend()).reserved_micros).toBe(1000);
  shop.monid.intercept = undefined;
  const kept = await waitFor(() => shop.scout.run(getRun, { call_id: call.id }));
  expect(kept).toMatchObject({ status: 'succeeded', cost: { charged_micros: 1000 } });
});
