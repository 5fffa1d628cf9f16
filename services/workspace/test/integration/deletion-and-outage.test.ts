import { listAudit, verifyAudit } from '@toolgate/contracts/audit';
import { ServiceName } from '@toolgate/contracts/primitives';
import { createWorkspace, deleteWorkspace } from '@toolgate/contracts/workspace';
import { claimTokenBy, waitFor } from '@toolgate/testing';
import { Company, expectRefusal, useToolgate, works } from './company';
import { dumpDatabase } from './database';
import { foundSeeded, lastingDocuments, type SeededCompany } from './seeded-company';

const toolgate = useToolgate({});
const operator = () => toolgate().as(toolgate().operatorKey);
const found = (id: string) => foundSeeded(toolgate(), id);

/** The tombstone and the operator's own audit log keep the id, and nothing else does. */
async function tracesOf({ company, canary, made }: SeededCompany): Promise<string[]> {
  const contents = [canary, ...Object.values(made).flat()];
  const isDeployments = (line: string) => /"erasure\/\/|"workspace":""/.test(line);
  return (await dumpDatabase(toolgate())).filter(
    (line) =>
      contents.some((text) => line.includes(text)) ||
      (line.includes(company.id) && !isDeployments(line)),
  );
}

const servicesIn = (lines: string[]) => [...new Set(lines.map((line) => line.split('_')[0]))];

async function expectErased(seeded: SeededCompany) {
  await waitFor(async () => {
    expect(await tracesOf(seeded)).toEqual([]);
    return true;
  });
}

test('deleting a workspace leaves nothing of it, and all of its neighbour', async () => {
  const neighbour = await found('staying');
  const leaver = await found('departed');
  const kept = await lastingDocuments(neighbour);
  expect(servicesIn(await tracesOf(leaver))).toEqual(ServiceName.options.toSorted());

  await operator().run(deleteWorkspace, { id: 'departed' });
  expect(await works(toolgate(), leaver.company.secret('chief'))).toBe(false);
  expect(await works(toolgate(), leaver.company.secret('scout'))).toBe(false);
  await expectErased(leaver);

  expect(await lastingDocuments(neighbour)).toEqual(kept);
  expect((await neighbour.company.owner.run(verifyAudit, {})).valid).toBe(true);
  const { items } = await operator().run(listAudit, { action: 'workspace.deleted' });
  expect(items).toMatchObject([{ target: 'departed', actor: { kind: 'operator' } }]);
});

test('the id of a deleted workspace is never used again', async () => {
  const company = await Company.found(toolgate());
  const { id } = company;
  await operator().run(deleteWorkspace, { id });
  await expectRefusal(operator().run(deleteWorkspace, { id }), 'not_found');
  await expectRefusal(operator().run(createWorkspace, { id }), 'conflict', /was deleted/);
  await expectRefusal(company.apply(), 'conflict', /was deleted/);
});

test('services that were down erase their part when they are back', async () => {
  const leaver = await found('vanished');
  const down: ServiceName[] = ['approval', 'audit', 'connector', 'policy'];
  await Promise.all(down.map((service) => toolgate().kill(service, { signal: 'SIGTERM' })));
  await operator().run(deleteWorkspace, { id: 'vanished' });
  expect(servicesIn(await tracesOf(leaver))).toEqual(expect.arrayContaining(down));

  await Promise.all(down.map((service) => toolgate().startService(service)));
  await expectErased(leaver);
});

test('while approval is down, a person is added and reset, and no link is shown', async () => {
  const company = await Company.found(toolgate());
  const { owner } = company;
  await toolgate().kill('approval', { signal: 'SIGTERM' });
  const replies = await Promise.all([
    owner.run('people.create', { id: 'new' }),
    owner.run('people.reissue-token', { id: 'clerk' }),
  ]).finally(() => toolgate().startService('approval'));
  const next_step = expect.stringContaining('Invite them when it is back');
  expect(replies.map((reply) => 'link' in reply && reply.link)).toEqual([
    { person: 'new', emailed: false, next_step },
    { person: 'clerk', emailed: false, next_step },
  ]);
  expect(await works(toolgate(), company.secret('clerk'))).toBe(false);

  const token = await claimTokenBy(owner, await owner.run('people.invite', { id: 'new' }));
  expect(await works(toolgate(), token)).toBe(true);
});

test('a file waits for a service that is not up yet, and loses no generated key', async () => {
  await toolgate().kill('connector', { signal: 'SIGTERM' });
  const company = new Company(toolgate());
  const applying = company.apply({ agents: [{ id: 'scribe' }] });
  await waitFor(() => works(toolgate(), company.secret('chief')));
  expect(await company.audit('key')).toEqual([]);

  await toolgate().startService('connector');
  const { issued } = await applying;
  expect(await works(toolgate(), issued[0]?.secret as string)).toBe(true);
});
