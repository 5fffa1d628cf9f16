import { createHmac } from 'node:crypto';
import { approve, listApprovals } from '@toolgate/contracts/approval';
import { listActivity } from '@toolgate/contracts/audit';
import { reviewTool } from '@toolgate/contracts/connector';
import { setPersonalMode } from '@toolgate/contracts/policy';
import { webhookPath } from '@toolgate/contracts/trigger';
import { createKey } from '@toolgate/contracts/workspace';
import { SignInBrowser, waitFor, type TestToolgate } from '@toolgate/testing';
import { Company } from './company';
import { dumpDatabase } from './database';
import { fileOf, SIGNING_SECRET, startOutside, type Outside } from './seeded-file';

/**
 * Ids that can stand in a path, by the segment that comes before them. Where only some fit, the
 * segment after them follows, as in `connections/jira`.
 */
export type Ids = Record<string, string[]>;

export interface SeededCompany {
  company: Company;
  outside: Outside;
  /** In its names, arguments, results and some of its ids, but in none of `named` or `made`. */
  canary: string;
  /** Ids from its file. Some are every seeded company's, and some its own. */
  named: Ids;
  /** Ids that Toolgate made for it. */
  made: Ids;
}

const TOOLS = ['get_echo', 'save_note', 'get_motto'];

/** Two for each agent, a paid one, and a workflow's step. */
const SUCCEEDING_CALLS = 6;

const stops: (() => unknown)[] = [];
afterAll(() => Promise.all(stops.map((stop) => stop())));

/** Leaves a read, a refusal, an approved change and two proposals for each of two agents. */
async function makeCalls(company: Company, canary: string): Promise<string[]> {
  const ids = [];
  for (const agent of [company.agent, company.toolgate.as(company.secret('caller'))]) {
    const save = (text: string) => agent.call('notes__save_note', { text: `${canary} ${text}` });
    const read = await agent.call('notes__get_echo', { canary }, { idempotencyKey: 'first' });
    const approved = await save('approved');
    const calls = [read, await agent.call(canary), approved, await save('one'), await save('two')];
    expect(calls.map(({ status }) => status)).toEqual([
      'succeeded',
      'refused',
      ...Array(3).fill('awaiting_approval'),
    ]);
    await company.owner.run(approve, { id: approved.approval?.id as string, reason: canary });
    ids.push(...calls.map(({ id }) => id));
  }
  return ids;
}

async function runByWebhook({ id, owner, toolgate }: Company, trigger: string, canary: string) {
  const body = JSON.stringify({ canary });
  const signature = createHmac('sha256', SIGNING_SECRET).update(body).digest('hex');
  const headers = { 'x-hub-signature-256': `sha256=${signature}`, 'x-github-delivery': canary };
  expect((await toolgate.fetch(webhookPath(id, trigger), { body, headers })).status).toBe(200);
  const runs = () => owner.run('workflows.runs.list', { status: 'succeeded' });
  return waitFor(async () => (await runs()).items[0]);
}

async function signIn({ owner }: Company, id: string): Promise<void> {
  const { url } = await owner.run('connections.sign-in', { id });
  expect((await new SignInBrowser('chief').signIn(url)).text).toContain('Signed in');
  await waitFor(async () => (await owner.run('connections.get', { id })).status === 'ready');
}

/** Until then, its documents change by themselves. */
async function isAtRest({ id, owner, toolgate }: Company): Promise<boolean> {
  const approved = await owner.run(listApprovals, { status: 'approved' });
  const succeeded = await owner.run(listActivity, { status: 'succeeded' });
  const stored = await dumpDatabase(toolgate, [id]);
  const isNotifying = stored.some((line) => /"not_before"|"taken_until":[1-9]/.test(line));
  return (
    approved.items.every((one) => one.call_status) &&
    succeeded.items.length === SUCCEEDING_CALLS &&
    !isNotifying
  );
}

function namedIds(own: string): Ids {
  const both = (common: string) => [common, `${own}-${common}`];
  return {
    people: ['spare', own],
    agents: ['spare', own],
    teams: ['crew', own],
    connections: ['notes', own],
    'connections/documents': both('library'),
    'connections/github': both('hub'),
    'connections/jira': both('board'),
    'connections/sign-in': both('hub'),
    'connections/sign-ins': both('hub'),
    documents: ['handbook', own],
    secrets: ['crm', own.replace('-', '_')],
    endpoints: ['reviews', own],
    workflows: ['flow', own],
    triggers: ['hook', own],
    notifications: ['chat', own],
    apps: ['github', own],
    guide: ['contents', own],
    tools: TOOLS,
    modes: ['notes', own].flatMap((at) => TOOLS.map((tool) => `${at}__${tool}`)),
  };
}

/** A workspace with some of everything, and an outside world of its own. */
export async function foundSeeded(toolgate: TestToolgate, id: string): Promise<SeededCompany> {
  const company = new Company(toolgate, id);
  const canary = `canary-${[...id].reverse().join('')}`;
  const own = `own-${id.slice(0, 3)}`;
  const outside = await startOutside(canary);
  stops.push(outside.stop);
  await company.apply(fileOf(company, { canary, own }, outside));

  const { owner, agent } = company;
  const named = namedIds(own);
  for (const id of [...named['connections/github'], ...named['connections/jira']]) {
    await signIn(company, id);
  }
  for (const id of named['connections/documents']) {
    for (const document_id of named.documents) {
      await owner.run('documents.add', { id, document_id, title: canary, text: canary });
    }
  }
  await owner.run(setPersonalMode, { tool: `${canary}__get_echo`, mode: 'blocked' });
  const key = await owner.run(createKey, { id: 'spare' });
  const draft = { kind: 'problem_report', title: canary, text: canary } as const;
  const writeUp = await agent.run('write-ups.draft', draft);
  const paid = await agent.call('monid__reviews');
  const calls = [paid.id, ...(await makeCalls(company, canary))];
  const run = await runByWebhook(company, own, canary);
  await waitFor(() => isAtRest(company));
  const approvals = (await owner.run(listApprovals, {})).items.map((approval) => approval.id);
  const motto = await owner.run(reviewTool, { id: 'notes', upstream_name: 'get_motto' });

  const made = {
    calls,
    activity: calls,
    approvals,
    keys: [key.id],
    runs: [paid.id],
    'workflow-runs': [run.id],
    'write-ups': [writeUp.id],
  };
  return { company, outside, canary, named: { ...named, fingerprints: [motto.fingerprint] }, made };
}

/** Its documents, but for the count of the minute, which ends by itself. */
export async function lastingDocuments({ company, canary }: SeededCompany): Promise<string[]> {
  const lines = await dumpDatabase(company.toolgate, [company.id, canary]);
  return lines.filter((line) => !/^(policy_windows .*per_minute|audit_checkpoints )/.test(line));
}
