import { z } from 'zod';
import { Person } from '../records/workspace';
import { Id } from '../vocabulary';
import { ADMINS, ANY_PERSON, Nothing, operation, pageOf, Paging } from './operation';
import { patchOf } from './patch';
import { Issued } from './workspaces';

const service = 'workspace';
const path = '/v1/people/{id}';

export const getMe = operation({
  name: 'people.me',
  summary: 'Get the person whose token this is',
  service,
  route: { method: 'GET', path: '/v1/me', access: ANY_PERSON },
  input: Nothing,
  output: Person,
});

export const listPeople = operation({
  name: 'people.list',
  summary: 'List the workspace’s people',
  service,
  route: { method: 'GET', path: '/v1/people', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(Person),
});

export const getPerson = operation({
  name: 'people.get',
  summary: 'Get a person',
  service,
  route: { method: 'GET', path, access: ANY_PERSON },
  input: z.strictObject({ id: Id }),
  output: Person,
});

export const createPerson = operation({
  name: 'people.create',
  summary: 'Add a person, whose token is shown once. Only an owner adds owners and admins',
  service,
  route: { method: 'POST', path: '/v1/people', access: ADMINS },
  input: Person,
  output: z.object({ person: Person, token: Issued }),
});

export const updatePerson = operation({
  name: 'people.update',
  summary: 'Change a person. Only an owner changes roles',
  service,
  route: { method: 'PATCH', path, access: ADMINS },
  input: patchOf(Person).extend({ id: Id }),
  output: Person,
});

export const reissueToken = operation({
  name: 'people.reissue-token',
  summary: 'Replace your own token or, as an owner, someone else’s',
  service,
  route: { method: 'POST', path: `${path}/token`, access: ANY_PERSON },
  input: z.strictObject({ id: Id }),
  output: Issued,
});

export const removePerson = operation({
  name: 'people.remove',
  summary: 'Remove a person. Agents can no longer act for them',
  service,
  route: { method: 'DELETE', path, access: ADMINS },
  input: z.strictObject({ id: Id }),
  output: Nothing,
});
