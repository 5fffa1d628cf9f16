import { z } from 'zod';
import { HttpUrl, OAuthSetup } from './parts';

export const JiraProjectKey = z
  .string()
  .regex(/^[A-Za-z]\w{0,49}$/, 'Give the project’s key, such as the OPS of OPS-12');

export const JiraSetup = z.strictObject({
  site: z
    .string()
    .regex(/^(https:\/\/)?[A-Za-z0-9.-]{1,253}(\/\S*)?$/, 'Give a site such as acme.atlassian.net')
    .describe('One of the sites that the sign-in opens.'),
  projects: z.array(JiraProjectKey).min(1).max(50).describe('Calls keep to these projects.'),
  oauth: OAuthSetup.required({ client_id: true, client_secret: true }),
});

export const JiraFileSetup = JiraSetup.extend({
  server: z
    .strictObject({ auth_url: HttpUrl, api_url: HttpUrl })
    .optional()
    .describe('In place of auth.atlassian.com and api.atlassian.com.'),
});
export type JiraFileSetup = z.infer<typeof JiraFileSetup>;
