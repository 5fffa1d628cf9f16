import type { JsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';

export const IssueKey = z.string().regex(/^[A-Za-z]\w{0,49}-\d{1,12}$/);
export const OnIssue = z.strictObject({ key: IssueKey.describe('Such as OPS-12.') });
export const WikiText = z.string().max(32_767).describe('Plain text or Jira’s wiki markup.');

interface Named {
  name: string;
}

interface Person {
  accountId: string;
  displayName: string;
}

interface Linked {
  key: string;
}

export interface Issue {
  key: string;
  fields: JsonObject & {
    status?: Named;
    issuetype?: Named;
    priority?: Named | null;
    assignee?: Person | null;
    reporter?: Person | null;
    parent?: Linked;
    subtasks?: Linked[];
    issuelinks?: {
      type: Record<'inward' | 'outward', string>;
      inwardIssue?: Linked;
      outwardIssue?: Linked;
    }[];
  };
}

export interface Comment {
  id: string;
  body: string;
  created: string;
  author?: Person;
}

export const BRIEF_FIELDS = [
  'summary',
  'status',
  'issuetype',
  'priority',
  'assignee',
  'labels',
  'duedate',
  'updated',
];
export const FULL_FIELDS = [
  ...BRIEF_FIELDS,
  'description',
  'reporter',
  'created',
  'parent',
  'subtasks',
  'issuelinks',
];

function shownPerson(person: Person | null | undefined): JsonObject | undefined {
  return person ? { account_id: person.accountId, name: person.displayName } : undefined;
}

export function issueInBrief({ key, fields }: Issue): JsonObject {
  return {
    key,
    summary: fields.summary,
    status: fields.status?.name,
    type: fields.issuetype?.name,
    priority: fields.priority?.name,
    assignee: shownPerson(fields.assignee),
    labels: fields.labels,
    due_date: fields.duedate,
    updated: fields.updated,
  };
}

/** Jira describes related issues of any project, so only those that `isWithin` takes are named. */
export function issueInFull(issue: Issue, isWithin: (key: string) => boolean): JsonObject {
  const { description, reporter, created, parent, subtasks = [], issuelinks = [] } = issue.fields;
  const related = [
    { relation: 'is a child of', key: parent?.key },
    ...subtasks.map(({ key }) => ({ relation: 'is the parent of', key })),
    ...issuelinks.map(({ type, inwardIssue, outwardIssue }) => ({
      relation: inwardIssue ? type.inward : type.outward,
      key: (inwardIssue ?? outwardIssue)?.key,
    })),
  ].filter(({ key }) => key !== undefined && isWithin(key));
  return { ...issueInBrief(issue), description, reporter: shownPerson(reporter), created, related };
}

export function shownComment({ id, body, created, author }: Comment): JsonObject {
  return { id, body, created, author: shownPerson(author) };
}
