import type { JsonObject } from '@toolgate/contracts/json';
import { Router, type Request } from 'express';
import { appRoutes, oauthAppRoutes, type GitHubApps, type GitHubTokens } from './github-sign-in';
import { repositoryRoutes, showIssue, type GitHubRepository } from './github-repository';
import { sendGitHubPage } from './github-paging';
import { bearerOf, originOf, queryOf, serveVendor, type VendorStandIn } from './stand-in';

export interface GitHubWorld extends GitHubApps {
  /** A repository's id is its place, from 0. */
  repositories: GitHubRepository[];
}

export interface GitHubStandIn extends VendorStandIn {
  tokens: GitHubTokens;
}

function same(left: string | undefined, right: string | undefined): boolean {
  return left?.toLowerCase() === right?.toLowerCase();
}

function ownerOf({ full_name }: GitHubRepository): string | undefined {
  return full_name.split('/')[0];
}

function show({ full_name }: GitHubRepository): JsonObject {
  const html_url = `https://github.com/${full_name}`;
  return { full_name, html_url, private: true, default_branch: 'main', description: null };
}

/** Several `org:`, `user:` and `repo:` qualifiers add up, and a former name still finds its repository. */
function searched(request: Request, repositories: GitHubRepository[]): GitHubRepository[] {
  const scopes = [...(queryOf(request).get('q') ?? '').matchAll(/\b(?:org|user|repo):(\S+)/g)];
  const isInScope = (repository: GitHubRepository): boolean =>
    [repository.full_name, repository.formerly, ownerOf(repository)].some((name) =>
      scopes.some(([, scope]) => same(scope, name)),
    );
  return scopes.length === 0 ? repositories : repositories.filter(isInScope);
}

function hasWords(request: Request, text: string): boolean {
  const terms = (queryOf(request).get('q') ?? '').split(' ');
  return terms.every((term) => term.includes(':') || text.includes(term));
}

function searchRoutes(reachable: (request: Request) => GitHubRepository[]): Router {
  const routes = Router();
  routes.get('/search/issues', (request, response) => {
    if (!/\bis:(issue|pull-request|pr)\b/.test(queryOf(request).get('q') ?? '')) {
      const message = "Query must include 'is:issue' or 'is:pull-request'";
      return void response.status(422).json({ message });
    }
    const items = searched(request, reachable(request)).flatMap((repository) =>
      repository.issues
        .filter(({ title }) => hasWords(request, title))
        .map((issue) => showIssue(request, repository, issue)),
    );
    sendGitHubPage(request, response, items, 'items');
  });
  routes.get('/search/code', (request, response) => {
    const items = searched(request, reachable(request)).flatMap((repository) =>
      Object.entries(repository.files ?? {})
        .filter(([, text]) => hasWords(request, text))
        .map(([path]) => ({ path, repository: show(repository) })),
    );
    sendGitHubPage(request, response, items, 'items');
  });
  return routes;
}

/** github.com and api.github.com at one address. */
export async function startGitHub(world: GitHubWorld): Promise<GitHubStandIn> {
  const tokens: GitHubTokens = new Map();
  const api = Router();

  function reachable(request: Request): GitHubRepository[] {
    const organisation = tokens.get(bearerOf(request))?.organisation;
    return world.repositories.filter((each) => !organisation || same(ownerOf(each), organisation));
  }

  api.use((request, response, next) => {
    if (!request.headers['user-agent']) return void response.status(403).send('No User-Agent');
    if (tokens.has(bearerOf(request))) return next();
    response.status(401).json({ message: 'Bad credentials' });
  });

  api.get('/user', (request, response) => {
    response.json({ login: tokens.get(bearerOf(request))?.login });
  });

  api.get('/orgs/:org/repos', (request, response) => {
    const owned = reachable(request).filter((each) => same(ownerOf(each), request.params.org));
    sendGitHubPage(request, response, owned.map(show));
  });

  api.get('/repositories/:id', (request, response, next) => {
    const repository = world.repositories[Number(request.params.id)];
    if (repository && reachable(request).includes(repository)) response.json(show(repository));
    else next();
  });

  api.use('/repos/:owner/:repo', (request, response, next) => {
    const name = `${request.params.owner}/${request.params.repo}`;
    const movedTo = world.repositories.findIndex(({ formerly }) => same(formerly, name));
    if (movedTo !== -1) {
      const location = `${originOf(request)}/repositories/${movedTo}${request.url}`;
      response.status(request.method === 'GET' ? 301 : 307).location(location);
      return void response.json({ message: 'Moved Permanently', url: location });
    }
    const repository = reachable(request).find(({ full_name }) => same(full_name, name));
    if (!repository) return next();
    const author = tokens.get(bearerOf(request))?.login ?? '';
    repositoryRoutes(repository, author)(request, response, next);
  });

  api.use(searchRoutes(reachable));
  api.use((_, response) => void response.status(404).json({ message: 'Not Found' }));
  const server = await serveVendor(oauthAppRoutes(world, tokens), appRoutes(world, tokens), api);
  return { ...server, tokens };
}
