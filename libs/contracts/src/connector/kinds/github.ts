import { z } from 'zod';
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

export const PICKS_ARE_APPROVED = 'Pick only repositories of the approved organisations';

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

export const GitHubSetup = checked(GitHubFields);

export const GitHubReplacement = checked(
  GitHubFields.extend({ oauth: GitHubFields.shape.oauth.unwrap().extend(KEPT_SIGN_IN).optional() }),
);

export const GitHubFileSetup = GitHubSetup.safeExtend({
  server: z
    .strictObject({ web_url: HttpUrl, api_url: HttpUrl })
    .optional()
    .describe('In place of github.com and api.github.com.'),
});
export type GitHubFileSetup = z.infer<typeof GitHubFileSetup>;
