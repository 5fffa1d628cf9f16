// Written by `npm run reference`.
import type { Route } from '@toolgate/contracts/operation';
import type * as approval from '@toolgate/contracts/approval';
import type * as audit from '@toolgate/contracts/audit';
import type * as billing from '@toolgate/contracts/billing';
import type * as config from '@toolgate/contracts/config';
import type * as connector from '@toolgate/contracts/connector';
import type * as gateway from '@toolgate/contracts/gateway';
import type * as guide_generator from '@toolgate/contracts/guide-generator';
import type * as policy from '@toolgate/contracts/policy';
import type * as trigger from '@toolgate/contracts/trigger';
import type * as workspace from '@toolgate/contracts/workspace';

// prettier-ignore
export interface Operations {
  'activity.erase': typeof audit.eraseCall;
  'activity.export.csv': typeof audit.exportActivityCsv;
  'activity.export.jsonl': typeof audit.exportActivityJsonl;
  'activity.flag': typeof audit.flagCall;
  'activity.get': typeof audit.getActivity;
  'activity.list': typeof audit.listActivity;
  'activity.summary': typeof audit.summarizeActivity;
  'agents.autonomy.accept': typeof policy.acceptSuggestion;
  'agents.autonomy.list': typeof policy.listTrackRecords;
  'agents.autonomy.revoke': typeof policy.revokeAutonomy;
  'agents.check': typeof policy.checkAgentCall;
  'agents.create': typeof workspace.createAgent;
  'agents.get': typeof workspace.getAgent;
  'agents.guide.get': typeof guide_generator.getAgentGuide;
  'agents.guide.page': typeof guide_generator.getAgentGuidePage;
  'agents.keys.create': typeof workspace.createKey;
  'agents.keys.get': typeof workspace.getKey;
  'agents.keys.list': typeof workspace.listKeys;
  'agents.keys.revoke': typeof workspace.revokeKey;
  'agents.keys.rotate': typeof workspace.rotateKey;
  'agents.keys.update': typeof workspace.expireKey;
  'agents.list': typeof workspace.listAgents;
  'agents.remove': typeof workspace.removeAgent;
  'agents.tools': typeof policy.listAgentTools;
  'agents.unused.list': typeof policy.listUnusedTools;
  'agents.unused.remove': typeof policy.removeUnusedTools;
  'agents.update': typeof workspace.updateAgent;
  'agents.whoami': typeof guide_generator.getAgentSelfCheck;
  'approvals.approve': typeof approval.approve;
  'approvals.decline': typeof approval.decline;
  'approvals.get': typeof approval.getApproval;
  'approvals.list': typeof approval.listApprovals;
  'approvals.restate': typeof approval.restateAmount;
  'apps.get': typeof policy.getApp;
  'apps.list': typeof policy.listApps;
  'audit.checkpoint': typeof audit.makeCheckpoint;
  'audit.export.csv': typeof audit.exportAuditCsv;
  'audit.export.jsonl': typeof audit.exportAuditJsonl;
  'audit.key': typeof audit.getAuditKey;
  'audit.list': typeof audit.listAudit;
  'audit.verify': typeof audit.verifyAudit;
  'autonomy.suggestions': typeof policy.listSuggestions;
  'billing.export': typeof billing.exportSpend;
  'billing.grant': typeof billing.grantCredits;
  'billing.ledger': typeof billing.listLedger;
  'billing.settings.get': typeof billing.getBillingSettings;
  'billing.settings.update': typeof billing.updateBillingSettings;
  'billing.spend': typeof billing.getSpend;
  'bus.credentials': typeof gateway.createBusCredentials;
  'calls.cancel': typeof gateway.cancelCall;
  'calls.create': typeof gateway.createCall;
  'calls.get': typeof gateway.getCall;
  'calls.withdraw': typeof approval.withdrawCall;
  'checks.create': typeof policy.checkCall;
  'config.apply': typeof config.applyConfig;
  'config.export': typeof config.exportConfig;
  'config.tools': typeof config.exportToolDefinitions;
  'connected-apps.list': typeof workspace.listConnectedApps;
  'connected-apps.revoke': typeof workspace.revokeConnectedApp;
  'connections.accept': typeof connector.acceptTools;
  'connections.activity': typeof audit.listConnectionActivity;
  'connections.check-meta': typeof connector.checkMetaApp;
  'connections.create': typeof connector.createConnection;
  'connections.create-personal': typeof connector.createPersonalConnection;
  'connections.get': typeof connector.getConnection;
  'connections.github.get': typeof connector.getGitHub;
  'connections.github.repositories': typeof connector.listGitHubRepositories;
  'connections.github.set': typeof connector.setGitHubReach;
  'connections.jira.get': typeof connector.getJira;
  'connections.jira.set': typeof connector.setJiraReach;
  'connections.list': typeof connector.listConnections;
  'connections.policy.get': typeof policy.getConnectionPolicy;
  'connections.policy.update': typeof policy.updateConnectionPolicy;
  'connections.refresh': typeof connector.refreshConnection;
  'connections.remove': typeof connector.removeConnection;
  'connections.request-consent': typeof policy.requestConsent;
  'connections.resume': typeof connector.resumeConnection;
  'connections.sign-in': typeof connector.beginSignIn;
  'connections.sign-ins': typeof connector.listSignIns;
  'connections.sign-out': typeof connector.endSignIn;
  'connections.tick': typeof policy.tickTools;
  'connections.tools.accept': typeof connector.acceptTool;
  'connections.tools.get': typeof policy.getToolSetting;
  'connections.tools.list': typeof policy.listConnectionTools;
  'connections.tools.review': typeof connector.reviewTool;
  'connections.tools.update': typeof policy.updateTool;
  'connections.update': typeof connector.updateConnection;
  'consents.give': typeof workspace.giveConsent;
  'consents.list': typeof workspace.listConsents;
  'consents.withdraw': typeof workspace.withdrawConsent;
  'documents.add': typeof connector.addDocument;
  'documents.get': typeof connector.getDocument;
  'documents.list': typeof connector.listDocuments;
  'documents.remove': typeof connector.removeDocument;
  'documents.replace': typeof connector.replaceDocument;
  'events.confirm': typeof gateway.confirmEvent;
  'guide.get': typeof guide_generator.getGuide;
  'guide.page': typeof guide_generator.getGuidePage;
  'home': typeof guide_generator.getHome;
  'modes.clear': typeof policy.clearPersonalMode;
  'modes.get': typeof policy.getPersonalMode;
  'modes.list': typeof policy.listPersonalModes;
  'modes.set': typeof policy.setPersonalMode;
  'monid.directory': typeof billing.searchDirectory;
  'monid.endpoints.get': typeof billing.getEndpoint;
  'monid.endpoints.give': typeof billing.giveEndpoint;
  'monid.endpoints.list': typeof billing.listEndpoints;
  'monid.endpoints.pause': typeof billing.pauseEndpoint;
  'monid.endpoints.remove': typeof billing.removeEndpoint;
  'monid.endpoints.resume': typeof billing.resumeEndpoint;
  'monid.set-key': typeof billing.setMonidKey;
  'notifications.get': typeof approval.getChannel;
  'notifications.list': typeof approval.listChannels;
  'notifications.remove': typeof approval.removeChannel;
  'notifications.set': typeof approval.setChannel;
  'notifications.test': typeof approval.testChannel;
  'offers.get': typeof workspace.getOffers;
  'offers.set': typeof workspace.setOffers;
  'password.change': typeof workspace.changePassword;
  'password.read-link': typeof workspace.readPasswordLink;
  'password.reset': typeof workspace.requestPasswordReset;
  'password.set': typeof workspace.setPassword;
  'people.accounts': typeof workspace.listAccounts;
  'people.claim-token': typeof workspace.claimToken;
  'people.create': typeof workspace.createPerson;
  'people.get': typeof workspace.getPerson;
  'people.invite': typeof workspace.invitePerson;
  'people.list': typeof workspace.listPeople;
  'people.me': typeof workspace.getMe;
  'people.reissue-token': typeof workspace.reissueToken;
  'people.remove': typeof workspace.removePerson;
  'people.update': typeof workspace.updatePerson;
  'policy.progress': typeof policy.getReplayProgress;
  'policy.replay': typeof policy.replayPolicy;
  'retention.get': typeof audit.getRetention;
  'retention.set': typeof audit.setRetention;
  'runs.get': typeof billing.getRun;
  'runs.list': typeof billing.listRuns;
  'secrets.get': typeof connector.getSecret;
  'secrets.list': typeof connector.listSecrets;
  'secrets.remove': typeof connector.removeSecret;
  'secrets.set': typeof connector.setSecret;
  'session.end': typeof workspace.signOut;
  'session.start': typeof workspace.signIn;
  'sso.accept': typeof workspace.acceptSso;
  'sso.find': typeof workspace.findSso;
  'sso.get': typeof workspace.getSso;
  'sso.remove': typeof workspace.removeSso;
  'sso.set': typeof workspace.setSso;
  'teams.get': typeof workspace.getTeam;
  'teams.install': typeof workspace.installTeam;
  'teams.list': typeof policy.listTeams;
  'teams.remove': typeof workspace.removeTeam;
  'tools.describe': typeof guide_generator.describeTool;
  'tools.list': typeof policy.listTools;
  'tools.search': typeof guide_generator.searchTools;
  'triggers.disable': typeof trigger.disableTrigger;
  'triggers.enable': typeof trigger.enableTrigger;
  'triggers.events': typeof trigger.listTriggerEvents;
  'triggers.get': typeof trigger.getTrigger;
  'triggers.list': typeof trigger.listTriggers;
  'triggers.remove': typeof trigger.removeTrigger;
  'triggers.review': typeof trigger.reviewTrigger;
  'triggers.set': typeof trigger.setTrigger;
  'triggers.start-kept': typeof trigger.startKeptEvents;
  'whoami': typeof guide_generator.whoami;
  'workflows.disable': typeof trigger.disableWorkflow;
  'workflows.draft': typeof trigger.draftWorkflow;
  'workflows.enable': typeof trigger.enableWorkflow;
  'workflows.get': typeof trigger.getWorkflow;
  'workflows.list': typeof trigger.listWorkflows;
  'workflows.remove': typeof trigger.removeWorkflow;
  'workflows.review': typeof trigger.reviewWorkflow;
  'workflows.runs.cancel': typeof trigger.cancelWorkflowRun;
  'workflows.runs.get': typeof trigger.getWorkflowRun;
  'workflows.runs.list': typeof trigger.listWorkflowRuns;
  'workflows.set': typeof trigger.setWorkflow;
  'workflows.start': typeof trigger.startWorkflow;
  'workspace.get': typeof workspace.getWorkspace;
  'workspace.update': typeof workspace.updateWorkspace;
  'workspaces.create': typeof workspace.createWorkspace;
  'workspaces.delete': typeof workspace.deleteWorkspace;
  'workspaces.get': typeof workspace.getAnyWorkspace;
  'workspaces.list': typeof workspace.listWorkspaces;
  'workspaces.reissue-token': typeof workspace.reissueOwnerToken;
  'workspaces.set-plan': typeof workspace.setWorkspacePlan;
  'write-ups.discard': typeof guide_generator.discardWriteUp;
  'write-ups.draft': typeof guide_generator.draftWriteUp;
  'write-ups.get': typeof guide_generator.getWriteUp;
  'write-ups.list': typeof guide_generator.listWriteUps;
  'write-ups.send': typeof guide_generator.sendWriteUp;
}

type Row = [method: Route['method'], path: string, more?: { timeoutMs?: number; isDownload?: true }];

// prettier-ignore
export const ROUTES: Record<keyof Operations, Row> = {
  'activity.erase': ['POST', '/v1/activity/{id}/erase'],
  'activity.export.csv': ['GET', '/v1/activity/export.csv', { isDownload: true }],
  'activity.export.jsonl': ['GET', '/v1/activity/export.jsonl', { isDownload: true }],
  'activity.flag': ['POST', '/v1/activity/{id}/flag'],
  'activity.get': ['GET', '/v1/activity/{id}'],
  'activity.list': ['GET', '/v1/activity'],
  'activity.summary': ['GET', '/v1/activity/summary'],
  'agents.autonomy.accept': ['PUT', '/v1/agents/{id}/autonomy/{tool}', { timeoutMs: 60000 }],
  'agents.autonomy.list': ['GET', '/v1/agents/{id}/autonomy', { timeoutMs: 60000 }],
  'agents.autonomy.revoke': ['DELETE', '/v1/agents/{id}/autonomy/{tool}'],
  'agents.check': ['POST', '/v1/agents/{id}/checks'],
  'agents.create': ['POST', '/v1/agents'],
  'agents.get': ['GET', '/v1/agents/{id}'],
  'agents.guide.get': ['GET', '/v1/agents/{id}/guide'],
  'agents.guide.page': ['GET', '/v1/agents/{id}/guide/{page}'],
  'agents.keys.create': ['POST', '/v1/agents/{id}/keys'],
  'agents.keys.get': ['GET', '/v1/agents/{id}/keys/{key_id}'],
  'agents.keys.list': ['GET', '/v1/agents/{id}/keys'],
  'agents.keys.revoke': ['DELETE', '/v1/agents/{id}/keys/{key_id}'],
  'agents.keys.rotate': ['POST', '/v1/agents/{id}/keys/rotate'],
  'agents.keys.update': ['PATCH', '/v1/agents/{id}/keys/{key_id}'],
  'agents.list': ['GET', '/v1/agents'],
  'agents.remove': ['DELETE', '/v1/agents/{id}'],
  'agents.tools': ['GET', '/v1/agents/{id}/tools'],
  'agents.unused.list': ['GET', '/v1/agents/{id}/unused-tools', { timeoutMs: 60000 }],
  'agents.unused.remove': ['POST', '/v1/agents/{id}/unused-tools/remove', { timeoutMs: 60000 }],
  'agents.update': ['PATCH', '/v1/agents/{id}'],
  'agents.whoami': ['GET', '/v1/agents/{id}/whoami'],
  'approvals.approve': ['POST', '/v1/approvals/{id}/approve'],
  'approvals.decline': ['POST', '/v1/approvals/{id}/decline'],
  'approvals.get': ['GET', '/v1/approvals/{id}'],
  'approvals.list': ['GET', '/v1/approvals'],
  'approvals.restate': ['POST', '/v1/approvals/{id}/restate'],
  'apps.get': ['GET', '/v1/apps/{id}'],
  'apps.list': ['GET', '/v1/apps'],
  'audit.checkpoint': ['POST', '/v1/audit/checkpoints'],
  'audit.export.csv': ['GET', '/v1/audit/export.csv', { isDownload: true }],
  'audit.export.jsonl': ['GET', '/v1/audit/export.jsonl', { isDownload: true }],
  'audit.key': ['GET', '/v1/audit/key'],
  'audit.list': ['GET', '/v1/audit'],
  'audit.verify': ['GET', '/v1/audit/verify', { timeoutMs: 600000 }],
  'autonomy.suggestions': ['GET', '/v1/autonomy/suggestions', { timeoutMs: 60000 }],
  'billing.export': ['GET', '/v1/billing/export', { isDownload: true }],
  'billing.grant': ['POST', '/v1/billing/credits'],
  'billing.ledger': ['GET', '/v1/billing/ledger'],
  'billing.settings.get': ['GET', '/v1/billing/settings'],
  'billing.settings.update': ['PATCH', '/v1/billing/settings'],
  'billing.spend': ['GET', '/v1/billing/spend'],
  'bus.credentials': ['POST', '/v1/bus/credentials'],
  'calls.cancel': ['POST', '/v1/calls/{id}/cancel'],
  'calls.create': ['POST', '/v1/calls', { timeoutMs: 40000 }],
  'calls.get': ['GET', '/v1/calls/{id}', { timeoutMs: 40000 }],
  'calls.withdraw': ['POST', '/v1/calls/{id}/withdraw'],
  'checks.create': ['POST', '/v1/checks'],
  'config.apply': ['POST', '/v1/config', { timeoutMs: 300000 }],
  'config.export': ['GET', '/v1/config', { timeoutMs: 60000 }],
  'config.tools': ['GET', '/v1/config/tools', { timeoutMs: 30000 }],
  'connected-apps.list': ['GET', '/v1/me/connected-apps'],
  'connected-apps.revoke': ['DELETE', '/v1/me/connected-apps/{id}'],
  'connections.accept': ['POST', '/v1/connections/{id}/accept', { timeoutMs: 60000 }],
  'connections.activity': ['GET', '/v1/connections/{id}/activity'],
  'connections.check-meta': ['POST', '/v1/connections/{id}/check-meta', { timeoutMs: 90000 }],
  'connections.create': ['POST', '/v1/connections', { timeoutMs: 90000 }],
  'connections.create-personal': ['POST', '/v1/me/connections', { timeoutMs: 90000 }],
  'connections.get': ['GET', '/v1/connections/{id}'],
  'connections.github.get': ['GET', '/v1/connections/{id}/github', { timeoutMs: 90000 }],
  'connections.github.repositories': ['GET', '/v1/connections/{id}/github/repositories', { timeoutMs: 90000 }],
  'connections.github.set': ['PUT', '/v1/connections/{id}/github', { timeoutMs: 90000 }],
  'connections.jira.get': ['GET', '/v1/connections/{id}/jira'],
  'connections.jira.set': ['PUT', '/v1/connections/{id}/jira', { timeoutMs: 90000 }],
  'connections.list': ['GET', '/v1/connections'],
  'connections.policy.get': ['GET', '/v1/connections/{id}/policy'],
  'connections.policy.update': ['PATCH', '/v1/connections/{id}/policy'],
  'connections.refresh': ['POST', '/v1/connections/{id}/refresh', { timeoutMs: 90000 }],
  'connections.remove': ['DELETE', '/v1/connections/{id}'],
  'connections.request-consent': ['POST', '/v1/connections/{id}/request-consent'],
  'connections.resume': ['POST', '/v1/connections/{id}/resume'],
  'connections.sign-in': ['POST', '/v1/connections/{id}/sign-in', { timeoutMs: 90000 }],
  'connections.sign-ins': ['GET', '/v1/connections/{id}/sign-ins'],
  'connections.sign-out': ['DELETE', '/v1/connections/{id}/sign-in', { timeoutMs: 90000 }],
  'connections.tick': ['POST', '/v1/connections/{id}/tick', { timeoutMs: 60000 }],
  'connections.tools.accept': ['POST', '/v1/connections/{id}/tools/{upstream_name}/accept'],
  'connections.tools.get': ['GET', '/v1/connections/{id}/tools/{upstream_name}/settings'],
  'connections.tools.list': ['GET', '/v1/connections/{id}/tools'],
  'connections.tools.review': ['GET', '/v1/connections/{id}/tools/{upstream_name}'],
  'connections.tools.update': ['PATCH', '/v1/connections/{id}/tools/{upstream_name}'],
  'connections.update': ['PATCH', '/v1/connections/{id}', { timeoutMs: 90000 }],
  'consents.give': ['PUT', '/v1/me/consents/{agent}/{key}'],
  'consents.list': ['GET', '/v1/me/consents'],
  'consents.withdraw': ['DELETE', '/v1/me/consents/{agent}/{key}'],
  'documents.add': ['POST', '/v1/connections/{id}/documents', { timeoutMs: 30000 }],
  'documents.get': ['GET', '/v1/connections/{id}/documents/{document_id}'],
  'documents.list': ['GET', '/v1/connections/{id}/documents'],
  'documents.remove': ['DELETE', '/v1/connections/{id}/documents/{document_id}', { timeoutMs: 30000 }],
  'documents.replace': ['PUT', '/v1/connections/{id}/documents/{document_id}', { timeoutMs: 30000 }],
  'events.confirm': ['POST', '/v1/events/{id}/confirm'],
  'guide.get': ['GET', '/v1/guide'],
  'guide.page': ['GET', '/v1/guide/{page}'],
  'home': ['GET', '/v1/home'],
  'modes.clear': ['DELETE', '/v1/me/modes/{tool}'],
  'modes.get': ['GET', '/v1/me/modes/{tool}'],
  'modes.list': ['GET', '/v1/me/modes'],
  'modes.set': ['PUT', '/v1/me/modes/{tool}'],
  'monid.directory': ['GET', '/v1/monid/directory', { timeoutMs: 90000 }],
  'monid.endpoints.get': ['GET', '/v1/monid/endpoints/{id}'],
  'monid.endpoints.give': ['PUT', '/v1/monid/endpoints/{id}', { timeoutMs: 90000 }],
  'monid.endpoints.list': ['GET', '/v1/monid/endpoints', { timeoutMs: 30000 }],
  'monid.endpoints.pause': ['POST', '/v1/monid/endpoints/{id}/pause'],
  'monid.endpoints.remove': ['DELETE', '/v1/monid/endpoints/{id}'],
  'monid.endpoints.resume': ['POST', '/v1/monid/endpoints/{id}/resume'],
  'monid.set-key': ['PUT', '/v1/monid/key', { timeoutMs: 90000 }],
  'notifications.get': ['GET', '/v1/notifications/{id}'],
  'notifications.list': ['GET', '/v1/notifications'],
  'notifications.remove': ['DELETE', '/v1/notifications/{id}'],
  'notifications.set': ['PUT', '/v1/notifications/{id}'],
  'notifications.test': ['POST', '/v1/notifications/{id}/test', { timeoutMs: 30000 }],
  'offers.get': ['GET', '/v1/offers'],
  'offers.set': ['PUT', '/v1/offers'],
  'password.change': ['POST', '/v1/me/password'],
  'password.read-link': ['POST', '/v1/password/link'],
  'password.reset': ['POST', '/v1/password/reset'],
  'password.set': ['POST', '/v1/password', { timeoutMs: 30000 }],
  'people.accounts': ['GET', '/v1/accounts'],
  'people.claim-token': ['POST', '/v1/token', { timeoutMs: 30000 }],
  'people.create': ['POST', '/v1/people', { timeoutMs: 30000 }],
  'people.get': ['GET', '/v1/people/{id}'],
  'people.invite': ['POST', '/v1/people/{id}/invitation', { timeoutMs: 30000 }],
  'people.list': ['GET', '/v1/people'],
  'people.me': ['GET', '/v1/me'],
  'people.reissue-token': ['POST', '/v1/people/{id}/token', { timeoutMs: 30000 }],
  'people.remove': ['DELETE', '/v1/people/{id}'],
  'people.update': ['PATCH', '/v1/people/{id}', { timeoutMs: 30000 }],
  'policy.progress': ['GET', '/v1/policy/replay'],
  'policy.replay': ['POST', '/v1/policy/replay', { timeoutMs: 600000 }],
  'retention.get': ['GET', '/v1/retention'],
  'retention.set': ['PUT', '/v1/retention'],
  'runs.get': ['GET', '/v1/runs/{call_id}'],
  'runs.list': ['GET', '/v1/runs'],
  'secrets.get': ['GET', '/v1/secrets/{name}'],
  'secrets.list': ['GET', '/v1/secrets'],
  'secrets.remove': ['DELETE', '/v1/secrets/{name}'],
  'secrets.set': ['PUT', '/v1/secrets/{name}'],
  'session.end': ['DELETE', '/v1/session'],
  'session.start': ['POST', '/v1/session'],
  'sso.accept': ['POST', '/v1/sso/accept'],
  'sso.find': ['GET', '/v1/sso/start'],
  'sso.get': ['GET', '/v1/sso'],
  'sso.remove': ['DELETE', '/v1/sso'],
  'sso.set': ['PUT', '/v1/sso'],
  'teams.get': ['GET', '/v1/teams/{id}'],
  'teams.install': ['PUT', '/v1/teams/{id}'],
  'teams.list': ['GET', '/v1/teams'],
  'teams.remove': ['DELETE', '/v1/teams/{id}'],
  'tools.describe': ['GET', '/v1/tools/{tool}'],
  'tools.list': ['GET', '/v1/tools'],
  'tools.search': ['GET', '/v1/tools/search'],
  'triggers.disable': ['POST', '/v1/triggers/{id}/disable'],
  'triggers.enable': ['POST', '/v1/triggers/{id}/enable'],
  'triggers.events': ['GET', '/v1/triggers/{id}/events'],
  'triggers.get': ['GET', '/v1/triggers/{id}'],
  'triggers.list': ['GET', '/v1/triggers'],
  'triggers.remove': ['DELETE', '/v1/triggers/{id}'],
  'triggers.review': ['GET', '/v1/triggers/{id}/review'],
  'triggers.set': ['PUT', '/v1/triggers/{id}'],
  'triggers.start-kept': ['POST', '/v1/triggers/{id}/start-kept', { timeoutMs: 30000 }],
  'whoami': ['GET', '/v1/whoami'],
  'workflows.disable': ['POST', '/v1/workflows/{id}/disable'],
  'workflows.draft': ['POST', '/v1/workflows'],
  'workflows.enable': ['POST', '/v1/workflows/{id}/enable'],
  'workflows.get': ['GET', '/v1/workflows/{id}'],
  'workflows.list': ['GET', '/v1/workflows'],
  'workflows.remove': ['DELETE', '/v1/workflows/{id}'],
  'workflows.review': ['GET', '/v1/workflows/{id}/review'],
  'workflows.runs.cancel': ['POST', '/v1/workflow-runs/{id}/cancel'],
  'workflows.runs.get': ['GET', '/v1/workflow-runs/{id}'],
  'workflows.runs.list': ['GET', '/v1/workflow-runs'],
  'workflows.set': ['PUT', '/v1/workflows/{id}'],
  'workflows.start': ['POST', '/v1/workflows/{id}/start'],
  'workspace.get': ['GET', '/v1/workspace'],
  'workspace.update': ['PATCH', '/v1/workspace'],
  'workspaces.create': ['POST', '/v1/workspaces'],
  'workspaces.delete': ['DELETE', '/v1/workspaces/{id}', { timeoutMs: 60000 }],
  'workspaces.get': ['GET', '/v1/workspaces/{id}'],
  'workspaces.list': ['GET', '/v1/workspaces'],
  'workspaces.reissue-token': ['POST', '/v1/workspaces/{id}/owner-token', { timeoutMs: 30000 }],
  'workspaces.set-plan': ['PATCH', '/v1/workspaces/{id}'],
  'write-ups.discard': ['DELETE', '/v1/write-ups/{id}'],
  'write-ups.draft': ['POST', '/v1/write-ups'],
  'write-ups.get': ['GET', '/v1/write-ups/{id}'],
  'write-ups.list': ['GET', '/v1/write-ups'],
  'write-ups.send': ['POST', '/v1/write-ups/{id}/send'],
};
