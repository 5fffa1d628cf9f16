import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { listAudit } from '@toolgate/contracts/audit';
import { ANY_PERSON } from '@toolgate/contracts/operation';
import {
  createWorkspace,
  getMe,
  getOffers,
  getWorkspace,
  listWorkspaces,
  reissueOwnerToken,
  setOffers,
  setWorkspacePlan,
  updatePerson,
} from '@toolgate/contracts/workspace';
import { Company, expectRefusal, useToolgate, works } from './company';

const toolgate = useToolgate();
const operator = () => toolgate().as(toolgate().operatorKey);

test('a new workspace has an owner with a token, and holds e-mail', async () => {
  const { token } = await operator().run(createWorkspace, { id: 'fresh', name: 'Fresh' });
  const owner = toolgate().as(token.secret);
  expect(token.secret).toMatch(/^tg_token_[0-9a-f]{64}$/);
  expect(await owner.run(getMe, {})).toEqual({ id: 'owner', role: 'owner' });
  expect(await owner.run(getWorkspace, {})).toMatchObject({ name: 'Fresh', email: { hold: true } });

  const { items } = await operator().run(listWorkspaces, {});
  expect(items.map(({ id }) => id)).toEqual(expect.arrayContaining(['first', 'fresh']));
  expect((await operator().run(listAudit, { action: 'workspace.created' })).items).toContainEqual(
    expect.objectContaining({ target: 'fresh', actor: { kind: 'operator', id: 'operator' } }),
  );
  await expectRefusal(operator().run(createWorkspace, { id: 'fresh' }), 'conflict');
});

test('the operator replaces an owner’s token, on that workspace’s record', async () => {
  const company = await Company.found(toolgate());
  const { id } = company;
  await expectRefusal(operator().run(reissueOwnerToken, { id, person: 'deputy' }), 'not_found');
  const chief = await operator().run(reissueOwnerToken, { id });
  expect(await works(toolgate(), company.secret('chief'))).toBe(false);

  const owner = toolgate().as(chief.secret);
  const { items } = await owner.run(listAudit, { action: 'token.issued', limit: 1 });
  expect(items).toMatchObject([{ actor: { kind: 'operator' }, target: `chief/${chief.id}` }]);

  await owner.run(updatePerson, { id: 'deputy', role: 'owner' });
  await expectRefusal(operator().run(reissueOwnerToken, { id }), 'invalid_request', /several/);
  const deputy = await operator().run(reissueOwnerToken, { id, person: 'deputy' });
  expect(deputy.holder).toEqual({ kind: 'person', id: 'deputy' });
});

test('a workspace has only plans and modules on offer, which then stay on offer', async () => {
  const { id, member } = await Company.found(toolgate());
  const plans = [{ id: 'growing', name: 'Growing', features: ['connectors'] }];
  const modules = [{ id: 'ads', name: 'Advertising', features: ['ads'] }];
  const choice = { id, plan: 'growing', modules: ['ads'] };
  await expectRefusal(operator().run(setWorkspacePlan, choice), 'invalid_request', /"growing"/);
  await operator().run(setOffers, { plans });
  await expectRefusal(operator().run(setWorkspacePlan, choice), 'invalid_request', /"ads"/);
  await expectRefusal(operator().run(createWorkspace, { ...choice, id: 'b' }), 'invalid_request');

  await operator().run(setOffers, { plans, modules });
  await operator().run(setWorkspacePlan, choice);
  expect(await member.run(getWorkspace, {})).toMatchObject(choice);
  await expectRefusal(operator().run(setOffers, { plans }), 'conflict', /module "ads"/);
  await expectRefusal(operator().run(setOffers, { modules }), 'conflict', /plan "growing"/);
  const twice = { plans: [...plans, ...plans], modules };
  await expectRefusal(operator().run(setOffers, twice), 'invalid_request', /Two plans/);
  expect(await member.run(getOffers, {})).toEqual({ plans, modules });
});

test('an owner cannot choose their own plan', async () => {
  const company = await Company.found(toolgate());
  const request = { method: 'PATCH', token: company.secret('chief'), body: { modules: [] } };
  expect((await toolgate().fetch('/v1/workspace', request)).status).toBe(400);
});

describe('a route refuses each kind of credential that it leaves out', () => {
  let company: Company;
  beforeAll(async () => {
    company = await Company.found(toolgate());
  });

  test.each(PUBLIC_OPERATIONS.filter(({ route }) => !route.access.includes('anyone')))(
    '$name',
    async ({ route }) => {
      const secrets = {
        owner: company.secret('chief'),
        admin: company.secret('deputy'),
        member: company.secret('clerk'),
        agent: company.secret('scout'),
        operator: toolgate().operatorKey,
      };
      const { method } = route;
      const path = route.path.replaceAll(/{\w+}/g, 'absent');
      const body = method === 'GET' || method === 'DELETE' ? undefined : {};
      const send = (token?: string) => toolgate().fetch(path, { method, body, token });

      const unknown = { status: 401, body: { error: { code: 'unauthenticated' } } };
      expect(await send()).toMatchObject(unknown);
      expect(await send(company.secret('nobody'))).toMatchObject(unknown);
      // Any person may come to such a route for a connection of their own.
      const allowed: string[] = [...route.access, ...(route.personal ? ANY_PERSON : [])];
      const leftOut = Object.entries(secrets).filter(([kind]) => !allowed.includes(kind));
      for (const [kind, secret] of leftOut) {
        const forbidden = { kind, status: 403, body: { error: { code: 'forbidden' } } };
        expect({ kind, ...(await send(secret)) }).toMatchObject(forbidden);
      }
    },
  );
});
