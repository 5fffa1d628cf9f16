import { z } from 'zod';
import { ById, Id } from '../../primitives/names';
import {
  ADMINS,
  ANY_PERSON,
  operationsOf,
  OPERATORS,
  pageOf,
  Paging,
} from '../../operation/operation';
import { patchOf } from '../../operation/patch';
import { PasswordLink } from '../records/sign-in';
import { Offers, Person, Workspace } from '../records/workspace';

/** The only time that a key or token is shown. */
export const Issued = z.object({
  holder: z.object({ kind: z.enum(['agent', 'person']), id: z.string() }),
  id: z.string(),
  secret: z.string(),
});
export type Issued = z.infer<typeof Issued>;

const operation = operationsOf('workspace');

export const getWorkspace = operation({
  name: 'workspace.get',
  summary: 'Get your workspace’s settings',
  route: { method: 'GET', path: '/v1/workspace', access: ANY_PERSON },
  setting: 'own_workspace',
  output: Workspace,
});

export const updateWorkspace = operation({
  name: 'workspace.update',
  summary: 'Change your workspace’s settings, or stop all of its agents',
  route: { method: 'PATCH', path: '/v1/workspace', access: ADMINS },
  setting: 'own_workspace',
  input: patchOf(Workspace.omit({ id: true, plan: true, modules: true })),
  output: Workspace,
});

export const listWorkspaces = operation({
  name: 'workspaces.list',
  summary: 'List the deployment’s workspaces',
  route: { method: 'GET', path: '/v1/workspaces', access: OPERATORS },
  input: z.strictObject(Paging),
  output: pageOf(Workspace),
});

export const getAnyWorkspace = operation({
  name: 'workspaces.get',
  summary: 'Get one of the deployment’s workspaces',
  route: { method: 'GET', path: '/v1/workspaces/{id}', access: OPERATORS },
  setting: 'workspace',
  input: ById,
  output: Workspace,
});

export const createWorkspace = operation({
  name: 'workspaces.create',
  summary: 'Create a workspace with its first owner, whose token and link are shown once',
  route: { method: 'POST', path: '/v1/workspaces', access: OPERATORS },
  input: Workspace.extend({ owner: Person.omit({ role: true }).default({ id: 'owner' }) }),
  output: z.object({ workspace: Workspace, token: Issued, link: PasswordLink }),
});

export const setWorkspacePlan = operation({
  name: 'workspaces.set-plan',
  summary: 'Set a workspace’s plan and modules',
  route: { method: 'PATCH', path: '/v1/workspaces/{id}', access: OPERATORS },
  setting: 'workspace',
  input: patchOf(Workspace.pick({ plan: true, modules: true })).extend({ id: Id }),
  output: Workspace,
});

export const reissueOwnerToken = operation({
  name: 'workspaces.reissue-token',
  summary:
    'Reset an owner: end their tokens, sessions and vendor sign-ins, for a new token and link',
  route: { method: 'POST', path: '/v1/workspaces/{id}/owner-token', access: OPERATORS },
  input: z.strictObject({
    id: Id,
    person: Id.optional().describe('Needed when the workspace has several owners.'),
  }),
  output: Issued.extend({ link: PasswordLink }),
  timeoutMs: 30_000,
});

export const deleteWorkspace = operation({
  name: 'workspaces.delete',
  summary: 'Delete a workspace and erase its data in every service. Its id is never used again',
  route: { method: 'DELETE', path: '/v1/workspaces/{id}', access: OPERATORS },
  setting: 'workspace',
  input: ById,
  timeoutMs: 60_000,
});

export const getOffers = operation({
  name: 'offers.get',
  summary: 'Get the plans and modules, and the features that each unlocks',
  route: { method: 'GET', path: '/v1/offers', access: [...ANY_PERSON, 'operator'] },
  setting: 'offers',
  output: Offers,
});

export const setOffers = operation({
  name: 'offers.set',
  summary: 'Define the plans and modules',
  route: { method: 'PUT', path: '/v1/offers', access: OPERATORS },
  setting: 'offers',
  input: Offers,
  output: Offers,
});
