import type { JsonObject } from '@toolgate/contracts/json';
import { Router, type Response } from 'express';
import { atlassianSignInRoutes } from './jira-sign-in';
import type { OAuthAppSecrets } from './oauth-app';
import { bearerOf, queryOf, serveVendor, type VendorStandIn } from './stand-in';

export interface JiraIssue {
  key: string;
  /** Its key before it moved. Jira answers to that too, with no redirect. */
  formerly?: string;
  fields: JsonObject;
  comments?: JsonObject[];
}

export interface JiraWorld extends OAuthAppSecrets {
  /** The issues are on the last of these. */
  sites: { id: string; url: string }[];
  issues: JiraIssue[];
}

export interface JiraStandIn extends VendorStandIn {
  accessTokens: Set<string>;
}

const TRANSITIONS = [{ id: '31', name: 'Finish', to: { name: 'Done' } }];

function refuse(response: Response, status: number, message: string): void {
  response.status(status).json({ errorMessages: [message], errors: {} });
}

function projectOf({ key }: JiraIssue): string {
  return key.replace(/-\d+$/, '');
}

function show(issue: JiraIssue, wanted: string[]): JsonObject {
  const all: JsonObject = { ...issue.fields, project: { key: projectOf(issue) } };
  return { key: issue.key, fields: Object.fromEntries(wanted.map((name) => [name, all[name]])) };
}

function issueRoutes(issue: JiraIssue): Router {
  const routes = Router();
  routes.get('/', (request, response) => {
    response.json(show(issue, queryOf(request).get('fields')?.split(',') ?? []));
  });
  routes.put('/', (request, response) => {
    Object.assign(issue.fields, (request.body as JiraIssue).fields);
    response.status(204).end();
  });
  routes.get('/comment', (request, response) => {
    const { comments = [] } = issue;
    const startAt = Number(queryOf(request).get('startAt') ?? 0);
    const end = startAt + Number(queryOf(request).get('maxResults') ?? 100);
    response.json({ startAt, total: comments.length, comments: comments.slice(startAt, end) });
  });
  routes.post('/comment', (request, response) => {
    const comment = { id: String(issue.comments?.length ?? 0), ...(request.body as JsonObject) };
    (issue.comments ??= []).push(comment);
    response.status(201).json(comment);
  });
  routes.get('/transitions', (_, response) => void response.json({ transitions: TRANSITIONS }));
  routes.post('/transitions', (request, response) => {
    const { transition } = request.body as { transition: { id: string } };
    const chosen = TRANSITIONS.find(({ id }) => id === transition.id);
    if (!chosen) return refuse(response, 400, 'The transition is not valid for this issue.');
    issue.fields.status = chosen.to;
    response.status(204).end();
  });
  return routes;
}

function siteRoutes({ issues }: JiraWorld): Router {
  const routes = Router();

  routes.get('/project/search', (request, response) => {
    const keys = queryOf(request).getAll('keys');
    const values = [...new Set(issues.map(projectOf))]
      .filter((key) => keys.length === 0 || keys.includes(key))
      .map((key) => ({ key, name: `Project ${key}`, issueTypes: [{ name: 'Task' }] }));
    response.json({ values, isLast: true });
  });

  // Of JQL it reads only a leading `project in (…)`.
  routes.post('/search/jql', (request, response) => {
    type Search = { jql: string; fields?: string[]; maxResults?: number; nextPageToken?: string };
    const { jql, fields = [], maxResults = 50, nextPageToken = 'at0' } = request.body as Search;
    if (/^\s*(order by|$)/i.test(jql)) {
      return refuse(response, 400, 'Unbounded JQL is not allowed.');
    }
    const projects = /^project in \((.*?)\)/.exec(jql)?.[1];
    const found = issues.filter((issue) => projects?.includes(`"${projectOf(issue)}"`) ?? true);
    const end = Number(nextPageToken.slice(2)) + maxResults;
    response.json({
      issues: found.slice(end - maxResults, end).map((issue) => show(issue, fields)),
      nextPageToken: end < found.length ? `at${end}` : null,
    });
  });

  routes.post('/issue', (request, response) => {
    const { fields } = request.body as {
      fields: { project: { key: string }; issuetype: JsonObject };
    };
    if (fields.issuetype.name !== 'Task') {
      const errors = { issuetype: 'Specify a valid issue type' };
      return void response.status(400).json({ errorMessages: [], errors });
    }
    const key = `${fields.project.key}-${issues.length + 1}`;
    issues.push({ key, fields });
    response.status(201).json({ id: String(issues.length), key });
  });

  routes.use('/issue/:key', (request, response, next) => {
    const issue = issues.find(({ key, formerly }) => [key, formerly].includes(request.params.key));
    if (issue) issueRoutes(issue)(request, response, next);
    else refuse(response, 404, 'Issue does not exist or you do not have permission to see it.');
  });
  return routes;
}

/** auth.atlassian.com and api.atlassian.com at one address. */
export async function startJira(world: JiraWorld): Promise<JiraStandIn> {
  const accessTokens = new Set<string>();
  const api = Router();
  api.use((request, response, next) => {
    if (accessTokens.has(bearerOf(request))) return next();
    response.status(401).json({ code: 401, message: 'Unauthorized' });
  });
  api.get('/oauth/token/accessible-resources', (_, response) => void response.json(world.sites));
  api.get('/me', (_, response) => void response.json({ name: 'Jira user' }));
  api.use(`/ex/jira/${world.sites.at(-1)?.id}/rest/api/2`, siteRoutes(world));
  return { ...(await serveVendor(atlassianSignInRoutes(world, accessTokens), api)), accessTokens };
}
