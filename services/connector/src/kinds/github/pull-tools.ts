import { z } from 'zod';
import { ADDS, fixedTool, READS, type FixedTool } from '../../adapter';
import type { GitHubClient } from './client';
import {
  InRepository,
  issueInBrief,
  issueInFull,
  Markdown,
  pageOf,
  Paging,
  pick,
  State,
  Title,
  type Issue,
} from './shapes';

const OnPull = InRepository.extend({ pull_number: z.int().min(1) });

/** With a colon it would name a branch of somebody else's fork. */
const Branch = z.string().regex(/^[^\s:]{1,255}$/);

const FILE_FACTS = ['filename', 'status', 'additions', 'deletions', 'patch'];

export function pullTools(client: GitHubClient): FixedTool[] {
  return [
    fixedTool({
      name: 'list_pull_requests',
      description: 'List a repository’s pull requests, newest first.',
      input: InRepository.extend({ state: State, base: Branch.optional(), ...Paging }),
      classification: READS,
      async run({ repository, ...query }, call) {
        const reply = await client.inRepository(repository, { path: '/pulls', query }, call);
        return pageOf(reply, query.page, reply.json<Issue[]>().map(issueInBrief));
      },
    }),
    fixedTool({
      name: 'get_pull_request',
      description: 'Read a pull request: its text, its branches, and whether it can be merged.',
      input: OnPull,
      classification: READS,
      async run({ repository, pull_number }, call) {
        const path = `/pulls/${pull_number}`;
        return issueInFull((await client.inRepository(repository, { path }, call)).json());
      },
    }),
    fixedTool({
      name: 'list_pull_request_files',
      description: 'List the files that a pull request changes, each with its diff.',
      input: OnPull.extend(Paging),
      classification: READS,
      async run({ repository, pull_number, ...query }, call) {
        const path = `/pulls/${pull_number}/files`;
        const reply = await client.inRepository(repository, { path, query }, call);
        const files = reply.json<object[]>().map((file) => pick(file, FILE_FACTS));
        return pageOf(reply, query.page, files);
      },
    }),
    fixedTool({
      name: 'create_pull_request',
      description: 'Open a pull request between two branches of one repository. Nothing is merged.',
      input: InRepository.extend({
        title: Title,
        body: Markdown.optional(),
        head: Branch.describe('The branch with the changes.'),
        base: Branch.describe('The branch to merge them into.'),
        draft: z.boolean().optional(),
      }),
      classification: ADDS,
      async run({ repository, ...json }, call) {
        const request = { method: 'POST', path: '/pulls', json } as const;
        return issueInBrief((await client.inRepository(repository, request, call)).json());
      },
    }),
  ];
}
