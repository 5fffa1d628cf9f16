import { z } from 'zod';
import { fixedTool, READS, type FixedTool } from '../../adapter';
import { withQuery } from '../shared/vendor';
import type { JiraClient } from './client';
import { withinProjects } from './jql';
import {
  BRIEF_FIELDS,
  FULL_FIELDS,
  issueInBrief,
  issueInFull,
  OnIssue,
  shownComment,
  type Comment,
  type Issue,
} from './shapes';

const Limit = z.int().min(1).max(100).default(50);

interface Project {
  key: string;
  name: string;
  issueTypes: { name: string }[];
}

interface Transition {
  id: string;
  name: string;
  to: { name: string };
}

export function readTools(client: JiraClient): FixedTool[] {
  return [
    fixedTool({
      name: 'list_projects',
      description: 'List the projects that you may use, each with its issue types.',
      input: z.strictObject({}),
      classification: READS,
      async run(_, call) {
        const keys = client.projects.map((key) => `&keys=${key}`).join('');
        const path = `/project/search?expand=issueTypes&maxResults=50${keys}`;
        const { values } = await client.send<{ values: Project[] }>({ path }, call);
        const projects = values
          .filter(({ key }) => client.projects.includes(key))
          .map(({ key, name, issueTypes }) => ({
            key,
            name,
            types: issueTypes.map((type) => type.name),
          }));
        return { site: client.site, projects };
      },
    }),
    fixedTool({
      name: 'search_issues',
      description:
        'Search the connection’s projects with JQL, such as: assignee = currentUser() AND statusCategory != Done ORDER BY updated DESC',
      input: z.strictObject({
        jql: z.string().max(10_000).default('').describe('Every issue if absent.'),
        limit: Limit,
        cursor: z.string().max(20_000).optional().describe('The `next_cursor` of the page before.'),
      }),
      classification: READS,
      async run({ jql, limit, cursor }, call) {
        const json = {
          jql: withinProjects(jql, client.projects),
          fields: BRIEF_FIELDS,
          maxResults: limit,
          nextPageToken: cursor,
        };
        type Page = { issues: Issue[]; nextPageToken?: string | null };
        const page = await client.send<Page>({ method: 'POST', path: '/search/jql', json }, call);
        const items = page.issues.filter(({ key }) => client.includes(key)).map(issueInBrief);
        return { items, next_cursor: page.nextPageToken ?? null };
      },
    }),
    fixedTool({
      name: 'get_issue',
      description: 'Read an issue, with its description and related issues.',
      input: OnIssue,
      classification: READS,
      async run({ key }, call) {
        const issue = await client.issue(key, FULL_FIELDS, call);
        return issueInFull(issue, (related) => client.includes(related));
      },
    }),
    fixedTool({
      name: 'list_comments',
      description: 'Read the comments on an issue, oldest first.',
      input: OnIssue.extend({
        limit: Limit,
        skip: z.int().min(0).default(0).describe('The `next_skip` of the page before.'),
      }),
      classification: READS,
      async run({ key, limit, skip }, call) {
        const query = { startAt: skip, maxResults: limit, orderBy: 'created' };
        const path = withQuery(`/issue/${await client.keyOf(key, call)}/comment`, query);
        type Page = { comments: Comment[]; total: number };
        const { comments, total } = await client.send<Page>({ path }, call);
        const next = skip + comments.length;
        return { items: comments.map(shownComment), next_skip: next < total ? next : null };
      },
    }),
    fixedTool({
      name: 'list_transitions',
      description: 'List the statuses that an issue can move to now, for transition_issue.',
      input: OnIssue,
      classification: READS,
      async run({ key }, call) {
        const path = `/issue/${await client.keyOf(key, call)}/transitions`;
        const { transitions } = await client.send<{ transitions: Transition[] }>({ path }, call);
        return { items: transitions.map(({ id, name, to }) => ({ id, name, status: to.name })) };
      },
    }),
  ];
}
