import {
  createPerson,
  getAgent,
  getMe,
  getWorkspace,
  listPeople,
  reissueToken,
  removePerson,
  updateAgent,
  updatePerson,
  updateWorkspace,
  type Invitation,
  type Issued,
} from '@toolgate/contracts/workspace';
import { addPerson, claimTokenBy } from '@toolgate/testing';
import { Company, expectRefusal, useToolgate, works } from './company';

const toolgate = useToolgate();

test('an admin adds, changes and removes a member, and each step is audited', async () => {
  const company = await Company.found(toolgate());
  const token = await addPerson(company.admin, { id: 'temp' });
  await company.admin.run(updatePerson, { id: 'temp', name: 'Temp' });
  const temp = { id: 'temp', name: 'Temp', role: 'member' };
  expect(await toolgate().as(token).run(getMe, {})).toEqual(temp);

  await company.admin.run(removePerson, { id: 'temp' });
  expect(await works(toolgate(), token)).toBe(false);
  const entries = (await company.audit()).filter(({ actor }) => actor.id === 'deputy');
  expect(entries).toMatchObject([
    { action: 'person.created', target: 'temp', after: { role: 'member' } },
    { action: 'password.link_issued', target: 'temp' },
    { action: 'person.changed', before: { role: 'member' }, after: temp },
    { action: 'person.removed', before: temp },
    { action: 'token.revoked', target: expect.stringMatching(/^temp\/token_/) },
  ]);
});

test('an admin can touch neither owners, admins, roles nor the tokens of others', async () => {
  const company = await Company.found(toolgate());
  const { admin, member, owner } = company;
  await owner.run(createPerson, { id: 'second', role: 'admin' });
  const before = await company.audit();

  const attempts = [
    () => admin.run(createPerson, { id: 'new', role: 'owner' }),
    () => admin.run(createPerson, { id: 'new', role: 'admin' }),
    () => admin.run(updatePerson, { id: 'deputy', role: 'owner' }),
    () => admin.run(updatePerson, { id: 'clerk', role: 'admin' }),
    () => admin.run(updatePerson, { id: 'chief', role: null }),
    () => admin.run(updatePerson, { id: 'chief', email: 'deputy@example.com' }),
    () => admin.run(updatePerson, { id: 'second', name: 'Renamed' }),
    () => admin.run(removePerson, { id: 'chief' }),
    () => admin.run(removePerson, { id: 'second' }),
    () => admin.run(reissueToken, { id: 'chief' }),
    () => admin.run(reissueToken, { id: 'clerk' }),
    () => member.run(reissueToken, { id: 'deputy' }),
  ];
  for (const attempt of attempts) await expectRefusal(attempt(), 'forbidden', /Only an owner/);
  expect(await company.audit()).toEqual(before);
});

test('only an owner switches the e-mail hold off, and an admin can switch it on', async () => {
  const { admin, owner } = await Company.found(toolgate());
  await expectRefusal(admin.run(updateWorkspace, { email: { hold: false } }), 'forbidden');
  await owner.run(updateWorkspace, { email: { hold: false } });
  await admin.run(updateWorkspace, { email: { paused_kinds: ['marketing'] } });
  await admin.run(updateWorkspace, { email: { hold: true } });
  const { email } = await owner.run(getWorkspace, {});
  expect(email).toEqual({ hold: true, paused_kinds: ['marketing'] });
});

test('a change of role holds from the next request', async () => {
  const { admin, owner } = await Company.found(toolgate());
  await owner.run(updatePerson, { id: 'deputy', role: 'member' });
  await expectRefusal(admin.run(createPerson, { id: 'new' }), 'forbidden');
});

test('the last owner can be neither removed nor demoted', async () => {
  const { owner } = await Company.found(toolgate());
  await expectRefusal(owner.run(removePerson, { id: 'chief' }), 'conflict', /last owner/);
  await expectRefusal(owner.run(updatePerson, { id: 'chief', role: 'admin' }), 'conflict');
});

test('of two owners who step down at once, one stays', async () => {
  const { owner, admin, member } = await Company.found(toolgate());
  await owner.run(updatePerson, { id: 'deputy', role: 'owner' });
  await Promise.allSettled([
    owner.run(updatePerson, { id: 'chief', role: 'member' }),
    admin.run(updatePerson, { id: 'deputy', role: 'member' }),
  ]);
  const { items } = await member.run(listPeople, {});
  expect(items.filter(({ role }) => role === 'owner')).toHaveLength(1);
});

test('an id that is a role’s name goes only with that role', async () => {
  const { owner, admin } = await Company.found(toolgate());
  await expectRefusal(admin.run(createPerson, { id: 'owner' }), 'invalid_request', /a role/);
  await owner.run(createPerson, { id: 'admin', role: 'admin' });
  await expectRefusal(owner.run(updatePerson, { id: 'admin', role: 'member' }), 'invalid_request');
});

test('only an owner can give a removed person’s id to someone new', async () => {
  const { owner, admin } = await Company.found(toolgate());
  await expectRefusal(admin.run(createPerson, { id: 'clerk' }), 'conflict', /exists already/);
  await admin.run(removePerson, { id: 'clerk' });
  await expectRefusal(admin.run(createPerson, { id: 'clerk' }), 'forbidden', /removed person/);
  expect((await owner.run(createPerson, { id: 'clerk' })).person.id).toBe('clerk');
});

test.each(['the API', 'the file'])(
  'a token that an admin has seen ends when %s makes its person an owner',
  async (route) => {
    const company = await Company.found(toolgate());
    const token = await addPerson(company.admin, { id: 'heir' });
    const renewed = (await toolgate().as(token).run(reissueToken, { id: 'heir' })) as Issued;
    expect(await works(toolgate(), renewed.secret)).toBe(true);

    const heir = { id: 'heir', role: 'owner' as const };
    if (route === 'the API') await company.owner.run(updatePerson, heir);
    else await company.apply({ people: [...company.people, heir] });
    expect(await works(toolgate(), renewed.secret)).toBe(false);
  },
);

test('a person replaces their own token, and an owner ends anybody’s without seeing the next', async () => {
  const company = await Company.found(toolgate());
  const own = (await company.member.run(reissueToken, { id: 'clerk' })) as Issued;
  expect(await works(toolgate(), company.secret('clerk'))).toBe(false);
  const given = await company.owner.run(reissueToken, { id: 'clerk' });
  expect(JSON.stringify(given)).not.toContain('tg_token');
  expect(await works(toolgate(), own.secret)).toBe(false);
  const { link } = given as { link: Invitation };
  expect(await works(toolgate(), await claimTokenBy(company.owner, link))).toBe(true);
});

test('an agent whose person is removed does not become unattended', async () => {
  const { admin } = await Company.found(toolgate());
  await admin.run(updateAgent, { id: 'scout', acts_for: ['clerk'] });
  await admin.run(removePerson, { id: 'clerk' });
  await admin.run(updateAgent, { id: 'scout', level: 2 });
  expect((await admin.run(getAgent, { id: 'scout' })).acts_for).toEqual(['clerk']);
});
