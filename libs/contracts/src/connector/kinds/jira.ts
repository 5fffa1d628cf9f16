import { z } from 'zod';
import { ById, Id } from '../../primitives/names';
import { ADMINS, operationsOf, OWNERS } from '../../operation/operation';
import { connectionKind } from './kind';
import { HttpUrl, KEPT_SIGN_IN, OAuthSetup } from './parts';

export const JiraProjectKey = z
  .string()
  .regex(/^[A-Za-z]\w{0,49}$/, 'Give the project’s key, such as the OPS of OPS-12');

const JiraSetup = z.strictObject({
  site: z
    .string()
    .regex(/^(https:\/\/)?[A-Za-z0-9.-]{1,253}(\/\S*)?$/, 'Give a site such as acme.atlassian.net')
    .describe('One of the sites that the sign-in opens.'),
  projects: z.array(JiraProjectKey).min(1).max(50).describe('Calls keep to these projects.'),
  oauth: OAuthSetup.required({ client_id: true, client_secret: true }),
});

const JiraFileSetup = JiraSetup.extend({
  server: z
    .strictObject({ auth_url: HttpUrl, api_url: HttpUrl })
    .optional()
    .describe('In place of auth.atlassian.com and api.atlassian.com.'),
});
export type JiraFileSetup = z.infer<typeof JiraFileSetup>;

const operation = operationsOf('connector');
const path = '/v1/connections/{id}/jira';

const JiraReach = JiraSetup.pick({ site: true, projects: true });

export const getJira = operation({
  name: 'connections.jira.get',
  summary: 'Get a Jira connection’s site and projects',
  route: { method: 'GET', path, access: ADMINS },
  setting: 'connection',
  input: ById,
  output: JiraReach,
});

export const setJiraReach = operation({
  name: 'connections.jira.set',
  summary: 'Set the projects that a Jira connection’s calls keep to',
  route: { method: 'PUT', path, access: OWNERS },
  setting: 'connection',
  input: JiraReach.pick({ projects: true }).extend({ id: Id }),
  output: JiraReach,
  timeoutMs: 90_000,
});

export const JIRA_KIND = connectionKind({
  file: JiraFileSetup,
  api: JiraSetup,
  replacement: JiraSetup.extend({ oauth: JiraSetup.shape.oauth.extend(KEPT_SIGN_IN) }),
  plainFields: ['site', 'projects'],
  hasReach: true,
});
