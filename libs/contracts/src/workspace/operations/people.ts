import { z } from 'zod';
import { ById, Id } from '../../primitives/names';
import { ADMINS, ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';
import { patchOf } from '../../operation/patch';
import { Reset } from '../records/reset';
import { Invitation } from '../records/sign-in';
import { Person } from '../records/workspace';
import { Issued } from './workspaces';

const operation = operationsOf('workspace');
const path = '/v1/people/{id}';

export const getMe = operation({
  name: 'people.me',
  summary: 'Get the person whose token this is',
  route: { method: 'GET', path: '/v1/me', access: ANY_PERSON },
  setting: 'me',
  output: Person.extend({
    last_reset: Reset.omit({ id: true })
      .extend({ notice: z.string() })
      .optional()
      .describe('When somebody else last reset your access, and what that ended.'),
    new_sso: z
      .object({ issuer: z.string(), by: z.string() })
      .optional()
      .describe('A provider that cannot sign you in until you accept it, and who named it.'),
  }),
});

export const listPeople = operation({
  name: 'people.list',
  summary: 'List the workspace’s people',
  route: { method: 'GET', path: '/v1/people', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(Person),
});

export const getPerson = operation({
  name: 'people.get',
  summary: 'Get a person',
  route: { method: 'GET', path, access: ANY_PERSON },
  setting: 'person',
  input: ById,
  output: Person,
});

export const createPerson = operation({
  name: 'people.create',
  summary: 'Add a person, and invite them. Only an owner adds owners and admins',
  route: { method: 'POST', path: '/v1/people', access: ADMINS },
  input: Person.extend({
    id: Id.optional().describe('If absent, one that nobody ever had is made from the address.'),
  }),
  output: z.object({ person: Person, link: Invitation }),
  timeoutMs: 30_000,
});

export const updatePerson = operation({
  name: 'people.update',
  summary: 'Change a person. A new address resets them. Only an owner changes roles',
  route: { method: 'PATCH', path, access: ADMINS },
  setting: 'person',
  input: patchOf(Person).extend({ id: Id }),
  output: Person,
  timeoutMs: 30_000,
});

export const reissueToken = operation({
  name: 'people.reissue-token',
  summary: 'Replace your own token. For someone else, an owner ends theirs and resets them',
  route: { method: 'POST', path: `${path}/token`, access: ANY_PERSON },
  input: ById,
  output: z.union([Issued, z.object({ link: Invitation })]),
  timeoutMs: 30_000,
});

export const removePerson = operation({
  name: 'people.remove',
  summary: 'Remove a person. Agents can no longer act for them',
  route: { method: 'DELETE', path, access: ADMINS },
  setting: 'person',
  input: ById,
});
