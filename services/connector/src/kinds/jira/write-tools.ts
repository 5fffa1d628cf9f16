import { JiraProjectKey } from '@toolgate/contracts/connector';
import type { JsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';
import { ADDS, fixedTool, OVERWRITES, SENDS, type FixedTool } from '../../adapter';
import type { JiraClient } from './client';
import { IssueKey, OnIssue, shownComment, WikiText, type Comment } from './shapes';

/** A closed list, as a free field could move an issue or tie it to another project. */
const Fields = z.strictObject({
  summary: z.string().min(1).max(255),
  description: WikiText.optional(),
  labels: z
    .array(z.string().regex(/^\S{1,255}$/))
    .max(100)
    .optional(),
  priority: z.string().max(100).optional().describe('Its name, such as High.'),
  assignee: z.string().min(1).max(128).nullish().describe('An account id, or null for nobody.'),
  due_date: z.iso.date().nullish(),
});

function jiraFields(input: Partial<z.infer<typeof Fields>>): JsonObject {
  const { priority, assignee, due_date, ...asTheyAre } = input;
  return {
    ...asTheyAre,
    priority: priority && { name: priority },
    assignee: assignee && { accountId: assignee },
    duedate: due_date,
  };
}

export function writeTools(client: JiraClient): FixedTool[] {
  return [
    fixedTool({
      name: 'create_issue',
      description: 'Create an issue. Use search_issues first, to see whether it is already there.',
      input: Fields.extend({
        project: JiraProjectKey,
        type: z.string().max(100).default('Task').describe('One of those in list_projects.'),
        parent: IssueKey.optional().describe('Its epic, or the issue that it is a subtask of.'),
      }),
      classification: ADDS,
      async run({ project, type, parent, ...input }, call) {
        const fields = {
          ...jiraFields(input),
          project: { key: client.project(project) },
          issuetype: { name: type },
          parent: parent && { key: await client.keyOf(parent, call) },
        };
        const request = { method: 'POST', path: '/issue', json: { fields } };
        const { key } = await client.send<{ key: string }>(request, call);
        return { key, url: `https://${client.site}/browse/${key}` };
      },
    }),
    fixedTool({
      name: 'add_comment',
      description:
        'Comment on an issue. Its watchers, and a service desk’s customer, are notified.',
      input: OnIssue.extend({ body: WikiText.min(1) }),
      classification: SENDS,
      async run({ key, body }, call) {
        const path = `/issue/${await client.keyOf(key, call)}/comment`;
        const request = { method: 'POST', path, json: { body } };
        return shownComment(await client.send<Comment>(request, call));
      },
    }),
    fixedTool({
      name: 'update_issue',
      description:
        'Edit an issue. Each field that you give replaces the old one. For its status, use transition_issue.',
      input: OnIssue.extend(Fields.partial().shape),
      classification: OVERWRITES,
      async run({ key: named, ...input }, call) {
        const key = await client.keyOf(named, call);
        const json = { fields: jiraFields(input) };
        await client.send({ method: 'PUT', path: `/issue/${key}`, json }, call);
        return { key };
      },
    }),
    fixedTool({
      name: 'transition_issue',
      description: 'Move an issue to another status.',
      input: OnIssue.extend({
        transition_id: z
          .string()
          .regex(/^\d{1,12}$/)
          .describe('From list_transitions.'),
      }),
      classification: ADDS,
      async run({ key: named, transition_id }, call) {
        const key = await client.keyOf(named, call);
        const json = { transition: { id: transition_id } };
        await client.send({ method: 'POST', path: `/issue/${key}/transitions`, json }, call);
        return { key };
      },
    }),
  ];
}
