import { z } from 'zod';
import { JiraSetup } from '../kinds';
import { Id } from '../../common/vocabulary';
import { ADMINS, operation, OWNERS } from '../../operation/operation';

const service = 'connector';
const path = '/v1/connections/{id}/jira';

const JiraReach = JiraSetup.pick({ site: true, projects: true });

export const getJira = operation({
  name: 'connections.jira.get',
  summary: 'Get a Jira connection’s site and projects',
  service,
  route: { method: 'GET', path, access: ADMINS },
  setting: 'connection',
  input: z.strictObject({ id: Id }),
  output: JiraReach,
});

export const setJiraReach = operation({
  name: 'connections.jira.set',
  summary: 'Set the projects that a Jira connection’s calls keep to',
  service,
  route: { method: 'PUT', path, access: OWNERS },
  setting: 'connection',
  input: JiraReach.pick({ projects: true }).extend({ id: Id }),
  output: JiraReach,
  timeoutMs: 90_000,
});
