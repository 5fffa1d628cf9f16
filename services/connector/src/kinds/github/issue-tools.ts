import { z } from 'zod';
import { ADDS, fixedTool, OVERWRITES, READS, SENDS, type FixedTool } from '../../adapter';
import type { GitHubClient } from './client';
import {
  InRepository,
  issueInBrief,
  issueInFull,
  Markdown,
  pageOf,
  Paging,
  shownComment,
  State,
  Title,
  type Comment,
  type Issue,
} from './shapes';

const OnIssue = InRepository.extend({
  issue_number: z.int().min(1).describe('Of an issue or a pull request.'),
});

const Names = z.array(z.string().min(1).max(100)).max(100);

const Fields = z.strictObject({
  title: Title,
  body: Markdown.optional(),
  labels: Names.optional(),
  assignees: Names.optional().describe('Logins.'),
});

function readingTools(client: GitHubClient): FixedTool[] {
  return [
    fixedTool({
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
      async run({ repository, ...query }, call) {
        const reply = await client.inRepository(repository, { path: '/issues', query }, call);
        return pageOf(reply, query.page, reply.json<Issue[]>().map(issueInBrief));
      },
    }),
    fixedTool({
      name: 'get_issue',
      description: 'Read an issue, with its text. For its discussion, use list_issue_comments.',
      input: OnIssue,
      classification: READS,
      async run({ repository, issue_number }, call) {
        const path = `/issues/${issue_number}`;
        return issueInFull((await client.inRepository(repository, { path }, call)).json());
      },
    }),
    fixedTool({
      name: 'list_issue_comments',
      description: 'Read the comments on an issue or a pull request, oldest first.',
      input: OnIssue.extend(Paging),
      classification: READS,
      async run({ repository, issue_number, ...query }, call) {
        const path = `/issues/${issue_number}/comments`;
        const reply = await client.inRepository(repository, { path, query }, call);
        return pageOf(reply, query.page, reply.json<Comment[]>().map(shownComment));
      },
    }),
  ];
}

function writingTools(client: GitHubClient): FixedTool[] {
  return [
    fixedTool({
      name: 'create_issue',
      description: 'Open an issue. Use search_issues first, to see whether it is already there.',
      input: InRepository.extend(Fields.shape),
      classification: ADDS,
      async run({ repository, ...json }, call) {
        const request = { method: 'POST', path: '/issues', json } as const;
        return issueInBrief((await client.inRepository(repository, request, call)).json());
      },
    }),
    fixedTool({
      name: 'add_issue_comment',
      description: 'Comment on an issue or a pull request. Those who follow it are notified.',
      input: OnIssue.extend({ body: Markdown.min(1) }),
      classification: SENDS,
      async run({ repository, issue_number, ...json }, call) {
        const request = { method: 'POST', path: `/issues/${issue_number}/comments`, json } as const;
        return shownComment((await client.inRepository(repository, request, call)).json());
      },
    }),
    fixedTool({
      name: 'update_issue',
      description:
        'Edit, close or reopen an issue or a pull request. Each field that you give replaces the old one, so give all the labels or assignees that it should keep.',
      input: OnIssue.extend({
        ...Fields.partial().shape,
        state: z.enum(['open', 'closed']).optional(),
        state_reason: z.enum(['completed', 'not_planned', 'reopened']).optional(),
      }),
      classification: OVERWRITES,
      async run({ repository, issue_number, ...json }, call) {
        const request = { method: 'PATCH', path: `/issues/${issue_number}`, json } as const;
        return issueInBrief((await client.inRepository(repository, request, call)).json());
      },
    }),
  ];
}

export function issueTools(client: GitHubClient): FixedTool[] {
  return [...readingTools(client), ...writingTools(client)];
}
