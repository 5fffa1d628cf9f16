// Written by `npm run reference`.
import type * as api from '@toolgate/contracts';

// prettier-ignore
export interface Operations {
  'activity.erase': typeof api.eraseCall;
  'activity.export.csv': typeof api.exportActivityCsv;
  'activity.export.jsonl': typeof api.exportActivityJsonl;
  'activity.flag': typeof api.flagCall;
  'activity.get': typeof api.getActivity;
  'activity.list': typeof api.listActivity;
  'activity.summary': typeof api.summarizeActivity;
  'agents.autonomy.accept': typeof api.acceptSuggestion;
  'agents.autonomy.list': typeof api.listTrackRecords;
  'agents.autonomy.revoke': typeof api.revokeAutonomy;
  'agents.check': typeof api.checkAgentCall;
  'agents.create': typeof api.createAgent;
  'agents.get': typeof api.getAgent;
  'agents.guide.get': typeof api.getAgentGuide;
  'agents.guide.page': typeof api.getAgentGuidePage;
  'agents.keys.create': typeof api.createKey;
  'agents.keys.get': typeof api.getKey;
  'agents.keys.list': typeof api.listKeys;
  'agents.keys.revoke': typeof api.revokeKey;
  'agents.keys.rotate': typeof api.rotateKey;
  'agents.keys.update': typeof api.expireKey;
  'agents.list': typeof api.listAgents;
  'agents.remove': typeof api.removeAgent;
  'agents.tools': typeof api.listAgentTools;
  'agents.unused.list': typeof api.listUnusedTools;
  'agents.unused.remove': typeof api.removeUnusedTools;
  'agents.update': typeof api.updateAgent;
  'agents.whoami': typeof api.getAgentSelfCheck;
  'approvals.approve': typeof api.approve;
  'approvals.decline': typeof api.decline;
  'approvals.get': typeof api.getApproval;
  'approvals.list': typeof api.listApprovals;
  'approvals.restate': typeof api.restateAmount;
  'apps.get': typeof api.getApp;
  'apps.list': typeof api.listApps;
  'audit.checkpoint': typeof api.makeCheckpoint;
  'audit.export.csv': typeof api.exportAuditCsv;
  'audit.export.jsonl': typeof api.exportAuditJsonl;
  'audit.key': typeof api.getAuditKey;
  'audit.list': typeof api.listAudit;
  'audit.verify': typeof api.verifyAudit;
  'autonomy.suggestions': typeof api.listSuggestions;
  'billing.export': typeof api.exportSpend;
  'billing.grant': typeof api.grantCredits;
  'billing.ledger': typeof api.listLedger;
  'billing.settings.get': typeof api.getBillingSettings;
  'billing.settings.update': typeof api.updateBillingSettings;
  'billing.spend': typeof api.getSpend;
  'bus.credentials': typeof api.createBusCredentials;
  'calls.cancel': typeof api.cancelCall;
  'calls.create': typeof api.createCall;
  'calls.get': typeof api.getCall;
  'calls.withdraw': typeof api.withdrawCall;
  'checks.create': typeof api.checkCall;
  'config.apply': typeof api.applyConfig;
  'config.export': typeof api.exportConfig;
  'config.tools': typeof api.exportToolDefinitions;
  'connected-apps.list': typeof api.listConnectedApps;
  'connected-apps.revoke': typeof api.revokeConnectedApp;
  'connections.accept': typeof api.acceptTools;
  'connections.activity': typeof api.listConnectionActivity;
  'connections.check-meta': typeof api.checkMetaApp;
  'connections.create': typeof api.createConnection;
  'connections.create-personal': typeof api.createPersonalConnection;
  'connections.get': typeof api.getConnection;
  'connections.github.get': typeof api.getGitHub;
  'connections.github.repositories': typeof api.listGitHubRepositories;
  'connections.github.set': typeof api.setGitHubReach;
  'connections.jira.get': typeof api.getJira;
  'connections.jira.set': typeof api.setJiraReach;
  'connections.list': typeof api.listConnections;
  'connections.policy.get': typeof api.getConnectionPolicy;
  'connections.policy.update': typeof api.updateConnectionPolicy;
  'connections.refresh': typeof api.refreshConnection;
  'connections.remove': typeof api.removeConnection;
  'connections.request-consent': typeof api.requestConsent;
  'connections.resume': typeof api.resumeConnection;
  'connections.sign-in': typeof api.beginSignIn;
  'connections.sign-ins': typeof api.listSignIns;
  'connections.sign-out': typeof api.endSignIn;
  'connections.tick': typeof api.tickTools;
  'connections.tools.accept': typeof api.acceptTool;
  'connections.tools.get': typeof api.getToolSetting;
  'connections.tools.list': typeof api.listConnectionTools;
  'connections.tools.review': typeof api.reviewTool;
  'connections.tools.update': typeof api.updateTool;
  'connections.update': typeof api.updateConnection;
  'consents.give': typeof api.giveConsent;
  'consents.list': typeof api.listConsents;
  'consents.withdraw': typeof api.withdrawConsent;
  'documents.add': typeof api.addDocument;
  'documents.get': typeof api.getDocument;
  'documents.list': typeof api.listDocuments;
  'documents.remove': typeof api.removeDocument;
  'documents.replace': typeof api.replaceDocument;
  'events.confirm': typeof api.confirmEvent;
  'guide.get': typeof api.getGuide;
  'guide.page': typeof api.getGuidePage;
  'home': typeof api.getHome;
  'modes.clear': typeof api.clearPersonalMode;
  'modes.get': typeof api.getPersonalMode;
  'modes.list': typeof api.listPersonalModes;
  'modes.set': typeof api.setPersonalMode;
  'monid.directory': typeof api.searchDirectory;
  'monid.endpoints.get': typeof api.getEndpoint;
  'monid.endpoints.give': typeof api.giveEndpoint;
  'monid.endpoints.list': typeof api.listEndpoints;
  'monid.endpoints.pause': typeof api.pauseEndpoint;
  'monid.endpoints.remove': typeof api.removeEndpoint;
  'monid.endpoints.resume': typeof api.resumeEndpoint;
  'monid.set-key': typeof api.setMonidKey;
  'notifications.get': typeof api.getChannel;
  'notifications.list': typeof api.listChannels;
  'notifications.remove': typeof api.removeChannel;
  'notifications.set': typeof api.setChannel;
  'notifications.test': typeof api.testChannel;
  'offers.get': typeof api.getOffers;
  'offers.set': typeof api.setOffers;
  'password.change': typeof api.changePassword;
  'password.read-link': typeof api.readPasswordLink;
  'password.reset': typeof api.requestPasswordReset;
  'password.set': typeof api.setPassword;
  'people.accounts': typeof api.listAccounts;
  'people.claim-token': typeof api.claimToken;
  'people.create': typeof api.createPerson;
  'people.get': typeof api.getPerson;
  'people.invite': typeof api.invitePerson;
  'people.list': typeof api.listPeople;
  'people.me': typeof api.getMe;
  'people.reissue-token': typeof api.reissueToken;
  'people.remove': typeof api.removePerson;
  'people.update': typeof api.updatePerson;
  'policy.progress': typeof api.getReplayProgress;
  'policy.replay': typeof api.replayPolicy;
  'retention.get': typeof api.getRetention;
  'retention.set': typeof api.setRetention;
  'runs.get': typeof api.getRun;
  'runs.list': typeof api.listRuns;
  'secrets.get': typeof api.getSecret;
  'secrets.list': typeof api.listSecrets;
  'secrets.remove': typeof api.removeSecret;
  'secrets.set': typeof api.setSecret;
  'session.end': typeof api.signOut;
  'session.start': typeof api.signIn;
  'sso.accept': typeof api.acceptSso;
  'sso.find': typeof api.findSso;
  'sso.get': typeof api.getSso;
  'sso.remove': typeof api.removeSso;
  'sso.set': typeof api.setSso;
  'teams.get': typeof api.getTeam;
  'teams.install': typeof api.installTeam;
  'teams.list': typeof api.listTeams;
  'teams.remove': typeof api.removeTeam;
  'tools.describe': typeof api.describeTool;
  'tools.list': typeof api.listTools;
  'tools.search': typeof api.searchTools;
  'triggers.disable': typeof api.disableTrigger;
  'triggers.enable': typeof api.enableTrigger;
  'triggers.events': typeof api.listTriggerEvents;
  'triggers.get': typeof api.getTrigger;
  'triggers.list': typeof api.listTriggers;
  'triggers.remove': typeof api.removeTrigger;
  'triggers.review': typeof api.reviewTrigger;
  'triggers.set': typeof api.setTrigger;
  'triggers.start-kept': typeof api.startKeptEvents;
  'whoami': typeof api.whoami;
  'workflows.disable': typeof api.disableWorkflow;
  'workflows.draft': typeof api.draftWorkflow;
  'workflows.enable': typeof api.enableWorkflow;
  'workflows.get': typeof api.getWorkflow;
  'workflows.list': typeof api.listWorkflows;
  'workflows.remove': typeof api.removeWorkflow;
  'workflows.review': typeof api.reviewWorkflow;
  'workflows.runs.cancel': typeof api.cancelWorkflowRun;
  'workflows.runs.get': typeof api.getWorkflowRun;
  'workflows.runs.list': typeof api.listWorkflowRuns;
  'workflows.set': typeof api.setWorkflow;
  'workflows.start': typeof api.startWorkflow;
  'workspace.get': typeof api.getWorkspace;
  'workspace.update': typeof api.updateWorkspace;
  'workspaces.create': typeof api.createWorkspace;
  'workspaces.delete': typeof api.deleteWorkspace;
  'workspaces.get': typeof api.getAnyWorkspace;
  'workspaces.list': typeof api.listWorkspaces;
  'workspaces.reissue-token': typeof api.reissueOwnerToken;
  'workspaces.set-plan': typeof api.setWorkspacePlan;
  'write-ups.discard': typeof api.discardWriteUp;
  'write-ups.draft': typeof api.draftWriteUp;
  'write-ups.get': typeof api.getWriteUp;
  'write-ups.list': typeof api.listWriteUps;
  'write-ups.send': typeof api.sendWriteUp;
}

type Row = [method: api.Route['method'], path: string, more?: { timeoutMs?: number; isDownload?: true }];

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
