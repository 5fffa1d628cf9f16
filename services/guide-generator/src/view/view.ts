import type { Tool } from '@toolgate/contracts/connector';
import type { Problem } from '@toolgate/contracts/errors';
import type { AppSummary } from '@toolgate/contracts/guide-generator';
import type { App, AppAccess, Terms } from '@toolgate/contracts/policy';
import type { Agent, Person, Workspace } from '@toolgate/contracts/workspace';

export interface AgentTool {
  name: string;
  /** Never a tool that is held for review. */
  record: Tool;
  terms: Terms;
}

/** Each list is in the order of the tools' names. */
export interface AppTools extends Omit<AppAccess, 'groups'> {
  has: AgentTool[];
  lacks: AgentTool[];
}

export interface AgentApp extends AppTools {
  name: string;
  status: AppSummary['status'];
  entry?: App;
  /** The one person for whom it can be used. */
  personalTo?: string;
  instructions?: string;
  timeoutSeconds: number;
}

/** All that a guide may be made from: one agent's settings, and nothing of any call. */
export interface View {
  workspace: Workspace;
  agent: Agent;
  people: Person[];
  off?: Problem;
  apps: AgentApp[];
  /** The tools that the agent has, across its apps. */
  tools: AgentTool[];
  isSearchMode: boolean;
  /** Set if it has a paid tool. */
  maxCallMicros?: number;
}
