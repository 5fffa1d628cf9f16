import { text } from 'node:stream/consumers';
import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import type { PublicOperation } from '@toolgate/contracts/operation';
import fc from 'fast-check';
import { arbitraryInput, pathsOf } from './arbitrary-input';
import { useToolgate } from './company';
import { FITTING_INPUT } from './fitting-input';
import { foundSeeded, lastingDocuments, type Ids, type SeededCompany } from './seeded-company';

const toolgate = useToolgate();
const INSIDERS = ['owner', 'admin', 'member', 'agent'] as const;
type Request = [caller: (typeof INSIDERS)[number], input: JsonObject];

// Removals come last, so that the rest has something to work on.
const OPERATIONS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']
  .flatMap((method) => PUBLIC_OPERATIONS.filter(({ route }) => route.method === method).reverse())
  .filter(({ route }) => INSIDERS.some((kind) => route.access.includes(kind)));

/** These are sent like the rest, but only their refusals are seen. */
const NEVER_SUCCEED = {
  'connections.create-personal': 'The API takes no loopback address.',
  'notifications.set': 'The API takes no loopback address.',
  'sso.set': 'The API takes no loopback address.',
  'approvals.restate': 'No connection here moves money, so no proposal has an amount.',
  'agents.autonomy.accept': 'It takes a long record of approved proposals.',
  'agents.autonomy.revoke': 'No agent here has earned any.',
  'connections.check-meta': 'No connection here is to Meta Ads.',
  'connected-apps.revoke': 'Nobody here has signed in to an MCP client.',
};

let actor: SeededCompany;
let bystander: SeededCompany;
let bystanderAtStart: unknown;

async function stateOf(seeded: SeededCompany) {
  const { server, monid, github, jira } = seeded.outside;
  const sent = [server.calls, monid.runs, github.requests, jira.requests].map((all) => all.length);
  return { stored: await lastingDocuments(seeded), sent };
}

function joined(left: Ids, right: Ids): Ids {
  const lists = Object.entries(left).map(([name, ids]) => [name, [...ids, ...(right[name] ?? [])]]);
  return Object.fromEntries(lists);
}

/** One input at every path that either company's ids make, and then any inputs at any of them. */
async function requestsFor(operation: PublicOperation): Promise<Request[]> {
  const words = {
    named: joined(actor.named, bystander.named),
    made: joined(actor.made, bystander.made),
    url: actor.outside.server.url,
  };
  const callers = INSIDERS.filter((kind) => operation.route.access.includes(kind));
  const anyRequest = fc.tuple(fc.constantFrom(...callers), arbitraryInput(operation, words));
  const drawn = fc.sample(anyRequest, { seed: 20_260_101, numRuns: 30 });
  const [plainest] = drawn
    .map(([, input]) => input)
    .sort((left, right) => Object.keys(left).length - Object.keys(right).length);
  const fitting = (await FITTING_INPUT[operation.name]?.(actor)) ?? plainest;
  const atEveryPath = [{}, ...pathsOf(operation, words)].map((path): Request => [
    callers[0],
    { ...fitting, ...path },
  ]);
  const distinct = new Map([...atEveryPath, ...drawn].map((one) => [JSON.stringify(one), one]));
  return [...distinct.values()];
}

async function send(operation: PublicOperation, [caller, input]: Request) {
  const client = actor.company[caller];
  try {
    const reply = operation.download
      ? await text(await client.download(operation, input))
      : JSON.stringify(await client.run(operation, input));
    return { succeeded: true, text: reply };
  } catch (error) {
    if (!(error instanceof ToolgateError)) throw error;
    expect({ input, ...error.problem }).not.toMatchObject({
      code: expect.stringMatching(/^(unauthenticated|unavailable|internal)$/),
    });
    return { succeeded: false, text: JSON.stringify(error.problem) };
  }
}

beforeAll(async () => {
  bystander = await foundSeeded(toolgate(), 'bystander');
  actor = await foundSeeded(toolgate(), 'intruder');
  bystanderAtStart = await stateOf(bystander);
  expect(JSON.stringify(bystanderAtStart)).toContain(bystander.canary);
}, 120_000);

const showedOwnCanary = new Set<string>();

test.each(OPERATIONS)('$name neither shows nor changes another workspace', async (operation) => {
  const foreignIds = Object.values(bystander.made).flat();
  const refusals = new Set<string>();
  let hasSucceeded = false;

  for (const request of await requestsFor(operation)) {
    const reply = await send(operation, request);
    expect(reply.text).not.toContain(bystander.canary);
    expect(reply.text).not.toContain(bystander.company.id);
    if (!reply.succeeded) {
      refusals.add(reply.text);
      continue;
    }
    // A refusal may repeat the id that it was sent.
    expect(foreignIds.filter((id) => reply.text.includes(id))).toEqual([]);
    hasSucceeded = true;
    if (reply.text.includes(actor.canary)) showedOwnCanary.add(operation.name);
  }
  expect(await stateOf(bystander)).toEqual(bystanderAtStart);

  // An operation that is only ever refused proves little: give it an entry in FITTING_INPUT.
  if (operation.name in NEVER_SUCCEED) expect(hasSucceeded).toBe(false);
  else expect(hasSucceeded || [...refusals].slice(0, 4)).toBe(true);
});

test('canaries do show in the replies to their own workspace', () => {
  expect([...showedOwnCanary]).toEqual(
    expect.arrayContaining([
      'agents.get',
      'connections.get',
      'connections.github.repositories',
      'connections.jira.get',
      'calls.get',
      'approvals.get',
      'audit.list',
      'audit.export.csv',
      'documents.get',
      'runs.get',
      'sso.get',
      'triggers.get',
      'workflows.runs.get',
      'write-ups.get',
    ]),
  );
});
