import { GitHubOrganisation, GitHubRepositoryName } from '@toolgate/contracts/connector';
import { pick, type JsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';
import type { HttpReply } from '../../adapter';
import { hasNextPage } from './api';

export const InRepository = z.strictObject({
  repository: GitHubRepositoryName.describe('As organisation/repository.'),
});

export const Organisation = GitHubOrganisation.optional().describe(
  'Needed if more than one is approved.',
);

export const Paging = {
  page: z.int().min(1).default(1).describe('The `next_page` of the page before.'),
  per_page: z.int().min(1).max(100).default(30),
};

export interface Repository {
  full_name: string;
  description: string | null;
  private: boolean;
  default_branch: string;
  html_url: string;
}

interface Account {
  login: string;
}

/** An issue or a pull request. */
export interface Issue extends JsonObject {
  repository_url: string;
  user: Account | null;
  assignees?: Account[];
  labels: { name: string }[];
  milestone?: { title: string } | null;
  head?: { ref: string };
  base?: { ref: string };
}

interface Comment extends JsonObject {
  user: Account | null;
}

/** GitHub's own answers are many times this size, and a fork's details are out of reach. */
export function issueInBrief(issue: Issue): JsonObject {
  return {
    ...pick(issue, ['number', 'title', 'state', 'draft', 'created_at', 'updated_at', 'html_url']),
    is_pull_request: issue.pull_request !== undefined || issue.head !== undefined,
    author: issue.user?.login,
    assignees: issue.assignees?.map(({ login }) => login),
    labels: issue.labels.map(({ name }) => name),
    milestone: issue.milestone?.title,
    head: issue.head?.ref,
    base: issue.base?.ref,
  };
}

export function issueInFull(issue: Issue): JsonObject {
  const details = ['body', 'comments', 'merged', 'mergeable', 'changed_files'];
  return { ...issueInBrief(issue), ...pick(issue, details) };
}

export function shownComment(comment: Comment): JsonObject {
  return {
    ...pick(comment, ['id', 'body', 'created_at', 'html_url']),
    author: comment.user?.login,
  };
}

export function shownFile(file: JsonObject): JsonObject {
  return pick(file, ['filename', 'status', 'additions', 'deletions', 'patch']);
}

export function pageOf(reply: HttpReply, page: number, items: JsonObject[]): JsonObject {
  return { items, next_page: hasNextPage(reply) ? page + 1 : null };
}
