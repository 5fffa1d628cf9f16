import { z } from 'zod';
import { GitHubOrganisation, GitHubReach, PICKS_ARE_APPROVED, picksAreApproved } from '../kinds';
import { Id } from '../../common/vocabulary';
import { ADMINS, operation, OWNERS, pageOf } from '../../operation/operation';

const service = 'connector';
const path = '/v1/connections/{id}/github';
const timeoutMs = 90_000;

export const GitHubInstallation = z
  .enum(['active', 'pending_install', 'suspended'])
  .describe('Of the GitHub App, if the connection has one.');
export type GitHubInstallation = z.infer<typeof GitHubInstallation>;

export const GitHubView = z.object({
  organisations: z.array(
    z.object({
      login: z.string(),
      installation: GitHubInstallation.optional(),
      requested: z.boolean().optional().describe('Its owners have been asked to install the App.'),
    }),
  ),
  repositories: GitHubReach.shape.repositories,
  install_url: z.string().optional(),
  linked_members: z.int().describe('People who have linked their own account.'),
});
export type GitHubView = z.infer<typeof GitHubView>;

export const getGitHub = operation({
  name: 'connections.github.get',
  summary: 'Get a GitHub connection’s organisations, App installations and linked members',
  service,
  route: { method: 'GET', path, access: ADMINS },
  setting: 'connection',
  input: z.strictObject({ id: Id }),
  output: GitHubView,
  timeoutMs,
});

export const setGitHubReach = operation({
  name: 'connections.github.set',
  summary: 'Set the approved organisations, and the repositories picked from them',
  service,
  route: { method: 'PUT', path, access: OWNERS },
  setting: 'connection',
  input: GitHubReach.extend({ id: Id }).refine(picksAreApproved, PICKS_ARE_APPROVED),
  output: GitHubReach,
  timeoutMs,
});

export const listGitHubRepositories = operation({
  name: 'connections.github.repositories',
  summary: 'List the repositories that can be picked, one approved organisation after another',
  service,
  route: { method: 'GET', path: `${path}/repositories`, access: ADMINS },
  input: z.strictObject({
    id: Id,
    organisation: GitHubOrganisation.optional().describe('Only this one’s.'),
    cursor: z
      .string()
      .regex(/^\d{1,2}\.[1-9]\d{0,5}$/, 'Give the `next_cursor` of the page before')
      .optional(),
  }),
  output: pageOf(
    z.object({
      name: z.string(),
      description: z.string().nullable(),
      private: z.boolean(),
      picked: z.boolean().describe('Whether calls may use it.'),
    }),
  ),
  timeoutMs,
});
