import { pick, type JsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';
import { fixedTool, READS, rejected, type CallScope, type FixedTool } from '../../adapter';
import type { GitHubClient } from './client';
import {
  InRepository,
  issueInBrief,
  Organisation,
  pageOf,
  Paging,
  type Issue,
  type Repository,
} from './shapes';

const Search = z.strictObject({
  query: z.string().max(256).describe('Words and GitHub’s qualifiers, but no org: or repo:.'),
  organisation: Organisation,
  repository: InRepository.shape.repository.optional().describe('Search only this one.'),
  ...Paging,
});

type Found = JsonObject & { repository: string };

interface Contents extends JsonObject {
  type: string;
  encoding?: string;
  content?: string;
}

/** GitHub's total is left out, as it counts repositories that were not picked. */
async function search<Item>(
  client: GitHubClient,
  { path, show }: { path: string; show: (item: Item) => Found },
  { query, page, per_page, ...where }: z.output<typeof Search>,
  scope: CallScope,
): Promise<JsonObject> {
  const { organisation, q } = client.reach.search(query, where);
  const request = { path, query: { q, page, per_page } };
  const reply = await client.inOrganisation(organisation, request, scope);
  const found = reply.json<{ items: Item[] }>().items.map(show);
  const within = found.filter(({ repository }) => client.reach.includes(repository));
  return pageOf(reply, page, within);
}

function foundIssue(issue: Issue): Found {
  const repository = issue.repository_url.split('/').slice(-2).join('/');
  return { repository, ...issueInBrief(issue) };
}

function foundFile(file: { path: string; repository: Repository }): Found {
  return { repository: file.repository.full_name, path: file.path };
}

function contentsPath(path: string): string {
  const segments = path.split('/').filter((segment) => segment !== '' && segment !== '.');
  if (segments.includes('..')) {
    throw rejected('Give a path from the repository’s root, without "..".');
  }
  return ['/contents', ...segments.map(encodeURIComponent)].join('/');
}

function shownContents(contents: Contents | Contents[]): JsonObject {
  const facts = ['type', 'path', 'size'];
  if (Array.isArray(contents)) return { entries: contents.map((entry) => pick(entry, facts)) };
  if (contents.type !== 'file') return pick(contents, facts);
  if (contents.encoding !== 'base64') throw rejected('Only files of up to 1 MB can be read.');
  const text = Buffer.from(contents.content ?? '', 'base64').toString();
  return { ...pick(contents, facts), text };
}

export function findTools(client: GitHubClient): FixedTool[] {
  return [
    fixedTool({
      name: 'list_repositories',
      description:
        'List the repositories that you may use in one organisation, and name the approved organisations. A page may be short, or empty, and still have a next one.',
      input: z.strictObject({ organisation: Organisation, page: Paging.page }),
      classification: READS,
      async run({ organisation, page }, call) {
        const { reach } = client;
        const login = reach.organisation(organisation);
        const listed = await client.repositoriesOf(login, { page, per_page: 100 }, call);
        const items = listed.repositories
          .filter(({ full_name }) => reach.includes(full_name))
          .map((each) => pick(each, ['full_name', 'description', 'private', 'default_branch']));
        const { organisations } = reach;
        return { organisations, items, next_page: listed.hasMore ? page + 1 : null };
      },
    }),
    fixedTool({
      name: 'search_issues',
      description:
        'Search issues or pull requests, with a query such as: crash is:open label:bug assignee:octocat',
      input: Search.extend({ type: z.enum(['issue', 'pull-request']).default('issue') }),
      classification: READS,
      run({ type, query, ...rest }, call) {
        const input = { ...rest, query: `is:${type} ${query}` };
        return search(client, { path: '/search/issues', show: foundIssue }, input, call);
      },
    }),
    fixedTool({
      name: 'search_code',
      description:
        'Find files on default branches, with a query such as: parseInvoice language:typescript',
      input: Search,
      classification: READS,
      run: (input, call) => search(client, { path: '/search/code', show: foundFile }, input, call),
    }),
    fixedTool({
      name: 'get_file_contents',
      description: 'Read a text file of up to 1 MB, or list a folder.',
      input: InRepository.extend({
        path: z.string().max(4096).default('').describe('The root folder if absent.'),
        ref: z.string().max(255).optional().describe('A branch, tag or commit.'),
      }),
      classification: READS,
      async run({ repository, path, ref }, call) {
        const request = { path: contentsPath(path), query: { ref } };
        return shownContents((await client.inRepository(repository, request, call)).json());
      },
    }),
  ];
}
