import type { JsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';
import { ADDS, OVERWRITES, READS, SENDS, type FixedTool } from '../../adapter';
import type { Query } from '../shared/vendor';
import type { GitHubClient, GitHubRequest } from './client';
import {
  InRepository,
  issueInBrief,
  issueInFull,
  pageOf,
  Paging,
  shownComment,
  shownFile,
} from './shapes';

/** A tool that is one request. `{number}` in its path is that of the issue or the pull request. */
interface IssueTool extends Omit<FixedTool, 'run'>, Pick<GitHubRequest, 'method' | 'path'> {
  /** What the agent sees of GitHub's answer, or of each item if the tool pages. */
  show(item: JsonObject): JsonObject;
}

const OnIssue = InRepository.extend({
  issue_number: z.int().min(1).describe('Of an issue or a pull request.'),
});

const OnPull = InRepository.extend({ pull_number: z.int().min(1) });

/** With a colon it would name a branch of somebody else's fork. */
const Branch = z.string().regex(/^[^\s:]{1,255}$/);

const Title = z.string().min(1).max(256);
const Markdown = z.string().max(65_536).describe('In Markdown.');
const State = z.enum(['open', 'closed', 'all']).default('open');
const Names = z.array(z.string().min(1).max(100)).max(100);

const Fields = z.strictObject({
  title: Title,
  body: Markdown.optional(),
  labels: Names.optional(),
  assignees: Names.optional().describe('Logins.'),
});

const TOOLS: IssueTool[] = [
  {
    name: 'list_issues',
    description: 'List a repository’s issues and pull requests, newest first.',
    input: InRepository.extend({
      state: State,
      labels: Names.optional().describe('Only those with all of these.'),
      assignee: z.string().max(100).optional().describe('A login, or "none".'),
      since: z.iso.datetime({ offset: true }).optional().describe('Only those updated since.'),
      ...Paging,
    }),
    classification: READS,
    path: '/issues',
    show: issueInBrief,
  },
  {
    name: 'get_issue',
    description: 'Read an issue, with its text. For its discussion, use list_issue_comments.',
    input: OnIssue,
    classification: READS,
    path: '/issues/{number}',
    show: issueInFull,
  },
  {
    name: 'list_issue_comments',
    description: 'Read the comments on an issue or a pull request, oldest first.',
    input: OnIssue.extend(Paging),
    classification: READS,
    path: '/issues/{number}/comments',
    show: shownComment,
  },
  {
    name: 'create_issue',
    description: 'Open an issue. Use search_issues first, to see whether it is already there.',
    input: InRepository.extend(Fields.shape),
    classification: ADDS,
    method: 'POST',
    path: '/issues',
    show: issueInBrief,
  },
  {
    name: 'add_issue_comment',
    description: 'Comment on an issue or a pull request. Those who follow it are notified.',
    input: OnIssue.extend({ body: Markdown.min(1) }),
    classification: SENDS,
    method: 'POST',
    path: '/issues/{number}/comments',
    show: shownComment,
  },
  {
    name: 'update_issue',
    description:
      'Edit, close or reopen an issue or a pull request. Each field that you give replaces the old one, so give all the labels or assignees that it should keep.',
    input: OnIssue.extend({
      ...Fields.partial().shape,
      state: z.enum(['open', 'closed']).optional(),
      state_reason: z.enum(['completed', 'not_planned', 'reopened']).optional(),
    }),
    classification: OVERWRITES,
    method: 'PATCH',
    path: '/issues/{number}',
    show: issueInBrief,
  },
  {
    name: 'list_pull_requests',
    description: 'List a repository’s pull requests, newest first.',
    input: InRepository.extend({ state: State, base: Branch.optional(), ...Paging }),
    classification: READS,
    path: '/pulls',
    show: issueInBrief,
  },
  {
    name: 'get_pull_request',
    description: 'Read a pull request: its text, its branches, and whether it can be merged.',
    input: OnPull,
    classification: READS,
    path: '/pulls/{number}',
    show: issueInFull,
  },
  {
    name: 'list_pull_request_files',
    description: 'List the files that a pull request changes, each with its diff.',
    input: OnPull.extend(Paging),
    classification: READS,
    path: '/pulls/{number}/files',
    show: shownFile,
  },
  {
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
    method: 'POST',
    path: '/pulls',
    show: issueInBrief,
  },
];

/** The arguments that are not in the path are a read's query, or a change's body. */
export function issueTools(client: GitHubClient): FixedTool[] {
  return TOOLS.map(({ method, path: template, show, ...tool }) => ({
    ...tool,
    async run({ repository, issue_number, pull_number, ...rest }, call) {
      const path = template.replace('{number}', String(issue_number ?? pull_number));
      const request = method ? { method, path, json: rest } : { path, query: rest as Query };
      const reply = await client.inRepository(repository as string, request, call);
      if (typeof rest.page !== 'number') return show(reply.json());
      return pageOf(reply, rest.page, reply.json<JsonObject[]>().map(show));
    },
  }));
}
