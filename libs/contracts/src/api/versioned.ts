import * as agents from '../workspace/operations/agents';
import * as billing from '../billing/operations/billing';
import * as connections from '../connector/operations/connections';
import * as documents from '../connector/operations/documents';
import * as github from '../connector/operations/github';
import * as jira from '../connector/operations/jira';
import * as monid from '../billing/operations/monid';
import * as notifications from '../approval/operations/notifications';
import type { Operation } from '../operation/operation';
import * as people from '../workspace/operations/people';
import * as policy from '../policy/operations/policy';
import * as recordKeeping from '../audit/operations/retention-and-export';
import * as secrets from '../connector/operations/secrets';
import * as signIn from '../workspace/operations/sign-in';
import * as triggers from '../trigger/operations/triggers';
import * as workflows from '../trigger/operations/workflows';
import * as workspaces from '../workspace/operations/workspaces';

/** What must be true of a setting for a write to go ahead. */
export interface Preconditions {
  /** It has one of these versions. `*` stands for any, if it exists. */
  ifMatch?: string[];
  /** It has none of these versions. With `*`, it does not exist. */
  ifNoneMatch?: string[];
}

/**
 * Each setting, with the operations that read or write it. They answer with its version, and the
 * writes obey preconditions. Their service says what the version covers, in `context.versions`.
 */
export const VERSIONED = {
  agent: [agents.getAgent, agents.updateAgent, agents.removeAgent],
  key: [agents.getKey, agents.expireKey, agents.revokeKey],
  team: [agents.getTeam, agents.installTeam, agents.removeTeam],
  person: [people.getPerson, people.updatePerson, people.removePerson],
  me: [people.getMe],
  ownWorkspace: [workspaces.getWorkspace, workspaces.updateWorkspace],
  workspace: [workspaces.getAnyWorkspace, workspaces.setWorkspacePlan, workspaces.deleteWorkspace],
  offers: [workspaces.getOffers, workspaces.setOffers],
  sso: [signIn.getSso, signIn.setSso, signIn.removeSso],
  connection: [
    ...[connections.getConnection, connections.updateConnection, connections.removeConnection],
    ...[github.getGitHub, github.setGitHubReach, jira.getJira, jira.setJiraReach],
  ],
  monidKey: [monid.setMonidKey],
  endpoint: [monid.getEndpoint, monid.giveEndpoint, monid.removeEndpoint],
  document: [documents.getDocument, documents.replaceDocument, documents.removeDocument],
  secret: [secrets.getSecret, secrets.setSecret, secrets.removeSecret],
  connectionPolicy: [policy.getConnectionPolicy, policy.updateConnectionPolicy],
  tool: [policy.getToolSetting, policy.updateTool],
  /** The connector's read of a tool, at the address of `updateTool`. */
  reviewedTool: [connections.reviewTool],
  mode: [policy.getPersonalMode, policy.setPersonalMode, policy.clearPersonalMode],
  trigger: [
    ...[triggers.getTrigger, triggers.setTrigger, triggers.removeTrigger],
    ...[triggers.enableTrigger, triggers.disableTrigger],
  ],
  workflow: [
    ...[workflows.getWorkflow, workflows.setWorkflow, workflows.removeWorkflow],
    ...[workflows.enableWorkflow, workflows.disableWorkflow],
  ],
  channel: [notifications.getChannel, notifications.setChannel, notifications.removeChannel],
  retention: [recordKeeping.getRetention, recordKeeping.setRetention],
  billing: [billing.getBillingSettings, billing.updateBillingSettings],
};

const NAMES = new Set(Object.values(VERSIONED).flatMap((group) => group.map(({ name }) => name)));

export function isVersioned({ name }: Pick<Operation, 'name'>): boolean {
  return NAMES.has(name);
}

export function takesPreconditions(operation: Operation): boolean {
  return isVersioned(operation) && operation.route?.method !== 'GET';
}
