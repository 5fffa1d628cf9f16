import {
  emptyAccount,
  idIn,
  LedgerBatch,
  type Account,
  type Stored,
} from '@toolgate/billing/internals';
import { BillingSettings } from '@toolgate/contracts/billing';
import type { mongo } from 'mongoose';
import type { Database } from '../../shared/targets/database';
import { WORKSPACE } from '../../shared/targets/toolgate';

const AGENTS = 50;
const ENDPOINTS = 20;
const CALLS_PER_WRITE = 10_000;

function addCall(batch: LedgerBatch, index: number): void {
  const call_id = `seeded_${String(index).padStart(8, '0')}`;
  const id = idIn(WORKSPACE, call_id);
  const agent = `agent-${index % AGENTS}`;
  const endpoint = `endpoint-${Math.floor(index / AGENTS) % ENDPOINTS}`;
  const call = { call_id, agent, endpoint, tool: endpoint, note: '', at: Date.now(), quoted: 100 };
  batch.apply({ kind: 'reserve', id, reservation: { _id: id, workspace: WORKSPACE, ...call } });
  batch.apply({ kind: 'settle', id, charged: 100 });
}

/** Writes this month's entries and totals, as the ledger's own rules make them. */
export async function seedLedger(database: Database, entries: number): Promise<void> {
  const collection = (name: string): mongo.Collection<{ _id: string }> =>
    database.collection(`billing_${name}`);
  const account =
    (await collection('accounts').findOne<Account>({ _id: WORKSPACE })) ?? emptyAccount(WORKSPACE);
  const stored: Stored = {
    account,
    tallies: new Map(),
    reservations: new Map(),
    grantIds: new Set(),
  };

  for (let first = 0; first < entries / 2; first += CALLS_PER_WRITE) {
    const batch = new LedgerBatch(stored, BillingSettings.parse({}), Date.now());
    for (let index = first; index < first + CALLS_PER_WRITE; index += 1) addCall(batch, index);
    await collection('entries').insertMany(batch.entries);
    stored.reservations.clear();
  }
  await collection('tallies').insertMany([...stored.tallies.values()].filter(({ agent }) => agent));
  await collection('accounts').replaceOne({ _id: WORKSPACE }, account);
}
