import { newId } from '@toolgate/bus';
import { ToolgateClient } from '@toolgate/client';
import type { ApprovalStatus } from '@toolgate/contracts/approval';
import { addPerson } from '@toolgate/testing';
import type { mongo } from 'mongoose';
import { reportP95 } from '../shared/figures';
import { openDatabase, startDatabase, type Database } from '../shared/targets/database';
import { startEchoToolgate } from '../shared/targets/echo-toolgate';
import type { Toolgate } from '../shared/targets/toolgate';
import { timeEach } from '../shared/timing';

const TARGET_MS = 50;
const WARM_UP = 20;
const REQUESTS = 200;
const PAGE = 100;
const BATCH = 5000;

/** The oldest proposals are a member's, so finding them by age alone would pass all the others. */
const MEMBERS_PROPOSALS = 200;

type Stored = mongo.Document & { _id: string };

/** Makes real proposals, and gives their ids: a member's, one that is pending, and one that ran. */
async function propose({ owner, agent }: Toolgate): Promise<[string, string, string]> {
  async function save(
    word: string,
    onBehalfOf?: string,
  ): Promise<[call: string, approval: string]> {
    const text = `${word} `.repeat(100);
    const { id, approval, error } = await agent.call('bench__save', { text }, { onBehalfOf });
    if (!approval) throw new Error(`A call did not wait for approval: ${error?.why}`);
    return [id, approval.id];
  }
  const [[, pending], [call, approved]] = [await save('wait'), await save('done')];
  await owner.answer(approved, 'approve');
  await agent.wait(call);
  await owner.run('agents.update', { id: 'caller', acts_for: ['member'] });
  return [(await save('mine', 'member'))[1], pending, approved];
}

/** Stores a copy of each proposal, with its arguments, under a new id. */
async function copyProposals(database: Database, ids: string[]): Promise<void> {
  const proposals = database.collection<Stored>('approval_proposals');
  const texts = database.collection<Stored>('approval_arguments');
  const originals = new Map<string, (Stored | null)[]>();
  for (const _id of new Set(ids)) {
    originals.set(_id, [
      await proposals.findOne({ _id }),
      await texts.findOne({ _id: `${_id}/proposed` }),
    ]);
  }
  const copies = ids.map((id) => {
    const [[proposal, text] = [], _id] = [originals.get(id), newId('apr')];
    return { proposal: { ...proposal, _id }, text: { ...text, _id: `${_id}/proposed` } };
  });
  await proposals.insertMany(copies.map(({ proposal }) => proposal));
  await texts.insertMany(copies.map(({ text }) => text));
}

async function timePages(
  what: string,
  client: ToolgateClient,
  status?: ApprovalStatus,
): Promise<void> {
  const times = await timeEach(WARM_UP + REQUESTS, async () => {
    const { items } = await client.run('approvals.list', { status });
    if (items.filter((item) => item.arguments).length !== PAGE) throw new Error('A page is short.');
  });
  reportP95(`${what}, ${status ?? 'any status'}`, times.slice(WARM_UP), TARGET_MS);
}

export async function run(folder: string, most: number): Promise<void> {
  const settings = await startDatabase(folder);
  const toolgate = await startEchoToolgate(folder, {}, settings);
  const { url, owner } = toolgate;
  const member = new ToolgateClient({ url, token: await addPerson(owner, { id: 'member' }) });
  const database = openDatabase(settings);
  const [members, pending, approved] = await propose(toolgate);
  await copyProposals(database, Array(MEMBERS_PROPOSALS).fill(members));

  console.log(`The first page of GET /v1/approvals (${PAGE} items); target ${TARGET_MS} ms at p95`);
  let stored = 0;
  for (const size of [Math.ceil(most / 10), most]) {
    while (stored < size) {
      const length = Math.min(BATCH, size - stored);
      await copyProposals(
        database,
        Array.from({ length }, (_, at) => (at % 2 ? approved : pending)),
      );
      stored += length;
    }
    await timePages(`${size} stored, owner`, owner, 'pending');
    await timePages(`${size} stored, owner`, owner);
    await timePages(`${size} stored, member`, member, 'pending');
  }
}
