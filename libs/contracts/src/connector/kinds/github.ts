import { z } from 'zod';
import { ById, Id } from '../../primitives/names';
import { ADMINS, operationsOf, OWNERS, pageOf } from '../../operation/operation';
import { connectionKind } from './kind';
import { HttpUrl, KEPT_SIGN_IN, OAuthSetup } from './parts';

export const GitHubOrganisation = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,38}$/, 'Give the organisation’s login, as in github.com/acme');

export const GitHubRepositoryName = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,38}\/(?!\.\.?$)[\w.-]{1,100}$/, 'Give it as organisation/repository');

export const GitHubReach = z.strictObject({
  organisations: z
    .array(GitHubOrganisation)
    .min(1)
    .max(50)
    .describe('The approved organisations. Nothing outside them is listed, read or changed.'),
  repositories: z
    .array(GitHubRepositoryName)
    .max(1000)
    .optional()
    .describe('Only these of their repositories. All of them if absent.'),
});
export type GitHubReach = z.infer<typeof GitHubReach>;

export function organisationOf(repository: string): string {
  return repository.slice(0, repository.indexOf('/')).toLowerCase();
}

export function picksAreApproved({ organisations, repositories = [] }: GitHubReach): boolean {
  const approved = organisations.map((login) => login.toLowerCase());
  return repositories.every((repository) => approved.includes(organisationOf(repository)));
}

const PICKS_ARE_APPROVED = 'Pick only repositories of the approved organisations';

const GitHubFields = GitHubReach.extend({
  oauth: OAuthSetup.required({ client_id: true, client_secret: true })
    .optional()
    .describe('Your OAuth app. Calls then act as whoever signed in.'),
  app: z
    .strictObject({
      client_id: z.string().min(1).max(100),
      private_key: z
        .string()
        .min(1)
        .max(10_000)
        .describe('The text of its .pem file, or `{{secrets.name}}`.'),
    })
    .optional()
    .describe('Your GitHub App. Without `oauth`, calls act as its installation.'),
});

function checked<Schema extends z.ZodType<GitHubReach & { oauth?: object; app?: object }>>(
  schema: Schema,
): Schema {
  return schema
    .refine(({ oauth, app }) => oauth ?? app, 'Give "oauth", "app" or both')
    .refine(picksAreApproved, PICKS_ARE_APPROVED);
}

const GitHubSetup = checked(GitHubFields);

const GitHubReplacement = checked(
  GitHubFields.extend({ oauth: GitHubFields.shape.oauth.unwrap().extend(KEPT_SIGN_IN).optional() }),
);

const GitHubFileSetup = GitHubSetup.safeExtend({
  server: z
    .strictObject({ web_url: HttpUrl, api_url: HttpUrl })
    .optional()
    .describe('In place of github.com and api.github.com.'),
});
export type GitHubFileSetup = z.infer<typeof GitHubFileSetup>;

const operation = operationsOf('connector');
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
  route: { method: 'GET', path, access: ADMINS },
  setting: 'connection',
  input: ById,
  output: GitHubView,
  timeoutMs,
});

export const setGitHubReach = operation({
  name: 'connections.github.set',
  summary: 'Set the approved organisations, and the repositories picked from them',
  route: { method: 'PUT', path, access: OWNERS },
  setting: 'connection',
  input: GitHubReach.extend({ id: Id }).refine(picksAreApproved, PICKS_ARE_APPROVED),
  output: GitHubReach,
  timeoutMs,
});

export const listGitHubRepositories = operation({
  name: 'connections.github.repositories',
  summary: 'List the repositories that can be picked, one approved organisation after another',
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

export const GITHUB_KIND = connectionKind({
  file: GitHubFileSetup,
  api: GitHubSetup,
  replacement: GitHubReplacement,
  plainFields: ['organisations', 'repositories'],
  hasReach: true,
});
