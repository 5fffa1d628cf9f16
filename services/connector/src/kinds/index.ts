import type { Adapters } from '../adapter';
import { gitHubAdapter } from './github/adapter';
import { jiraAdapter } from './jira/adapter';
import { knowledgeBaseAdapter } from './knowledge-base/adapter';
import { mcpAdapter } from './mcp/adapter';
import { modelAdapter } from './model/adapter';
import { monidAdapter } from './monid/adapter';
import { netSuiteAdapter } from './netsuite/adapter';
import { openApiAdapter } from './openapi/adapter';
import { sapAdapter } from './sap/adapter';
import { searchAdapter } from './search/adapter';

export const ADAPTERS: Adapters = {
  mcp: mcpAdapter,
  openapi: openApiAdapter,
  knowledge_base: knowledgeBaseAdapter,
  search: searchAdapter,
  model: modelAdapter,
  github: gitHubAdapter,
  jira: jiraAdapter,
  netsuite: netSuiteAdapter,
  sap: sapAdapter,
  monid: monidAdapter,
};
