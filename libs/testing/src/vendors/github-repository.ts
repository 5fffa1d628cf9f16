import type { JsonObject } from '@toolgate/contracts/json';
import { Router, type Request } from 'express';
import { sendGitHubPage } from './github-paging';
import { originOf, queryOf } from './stand-in';

/** One that has a `head` is a pull request. */
export interface GitHubIssue {
  title: string;
  body?: string;
  state?: string;
  labels?: string[];
  head?: string;
  base?: string;
  author?: string;
  comments?: { body: string; user: { login: string } }[];
}

export interface GitHubRepository {
  full_name: string;
  /** Its name before it was renamed or transferred, which now redirects. */
  formerly?: string;
  /** An issue's number is its place, from 1. */
  issues: GitHubIssue[];
  files?: Record<string, string>;
}

export function showIssue(
  request: Request,
  repository: GitHubRepository,
  issue: GitHubIssue,
): JsonObject {
  const { title, body = null, state = 'open', labels = [], head, base } = issue;
  return {
    number: repository.issues.indexOf(issue) + 1,
    repository_url: `${originOf(request)}/repos/${repository.full_name}`,
    title,
    body,
    state,
    user: { login: issue.author ?? 'octocat' },
    labels: labels.map((name) => ({ name })),
    ...(head && { pull_request: {}, head: { ref: head }, base: { ref: base } }),
  };
}

function issueRoutes(repository: GitHubRepository, issue: GitHubIssue, author: string): Router {
  const routes = Router();
  routes.get('/', (request, response) => void response.json(showIssue(request, repository, issue)));
  routes.patch('/', (request, response) => {
    response.json(showIssue(request, repository, Object.assign(issue, request.body as object)));
  });
  routes.get('/comments', (request, response) => {
    sendGitHubPage(request, response, issue.comments ?? []);
  });
  routes.post('/comments', (request, response) => {
    const comment = { body: (request.body as { body: string }).body, user: { login: author } };
    (issue.comments ??= []).push(comment);
    response.status(201).json(comment);
  });
  routes.get('/files', (request, response) => {
    const files = Object.entries(repository.files ?? {});
    const changes = files.map(([filename, text]) => ({ filename, patch: `+${text}` }));
    sendGitHubPage(request, response, changes);
  });
  return routes;
}

/** What is under `/repos/{owner}/{repo}`. */
export function repositoryRoutes(repository: GitHubRepository, author: string): Router {
  const routes = Router();

  routes.get(['/issues', '/pulls'], (request, response) => {
    const wanted = queryOf(request).get('state') ?? 'open';
    const issues = repository.issues
      .filter(({ state = 'open' }) => wanted === 'all' || state === wanted)
      .filter(({ head }) => head || request.path === '/issues')
      .map((issue) => showIssue(request, repository, issue));
    sendGitHubPage(request, response, issues);
  });

  routes.post(['/issues', '/pulls'], (request, response) => {
    const issue = { ...(request.body as GitHubIssue), author };
    if (request.path === '/pulls' && issue.head === issue.base) {
      const errors = [{ resource: 'PullRequest', code: 'custom', message: 'No commits between' }];
      return void response.status(422).json({ message: 'Validation Failed', errors });
    }
    repository.issues.push(issue);
    response.status(201).json(showIssue(request, repository, issue));
  });

  routes.use(['/issues/:number', '/pulls/:number'], (request, response, next) => {
    const issue = repository.issues[Number(request.params.number) - 1];
    if (!issue) return next();
    issueRoutes(repository, issue, author)(request, response, next);
  });

  routes.get('/contents{/*path}', (request, response, next) => {
    const path = request.params.path?.join('/') ?? '';
    const text = repository.files?.[path];
    if (text !== undefined) {
      const content = Buffer.from(text).toString('base64');
      return void response.json({ type: 'file', path, encoding: 'base64', content });
    }
    const within = Object.keys(repository.files ?? {}).filter((each) => each.startsWith(path));
    if (within.length === 0) return next();
    response.json(within.map((each) => ({ type: 'file', path: each })));
  });
  return routes;
}
