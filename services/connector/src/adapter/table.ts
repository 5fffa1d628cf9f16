import { MONID } from '@toolgate/contracts/billing';
import { kindsIn, type Kind, type SetupOf, type Setups } from '@toolgate/contracts/connector';
import { monidAdapter, type MonidSetup } from '../monid/adapter';
import { knowledgeBaseAdapter } from '../upstream/knowledge-base/adapter';
import { mcpAdapter } from '../upstream/mcp/adapter';
import { openApiAdapter } from '../upstream/openapi/adapter';
import { modelAdapter } from '../upstream/providers/model';
import { searchAdapter } from '../upstream/providers/search';
import { gitHubAdapter } from '../vendors/github/adapter';
import { jiraAdapter } from '../vendors/jira/adapter';
import { netSuiteAdapter } from '../vendors/netsuite/adapter';
import { sapAdapter } from '../vendors/sap/adapter';
import type { Adapter } from './adapter';

export const ADAPTERS: { [Of in Kind]: Adapter<SetupOf<Of>> } = {
  mcp: mcpAdapter,
  openapi: openApiAdapter,
  knowledge_base: knowledgeBaseAdapter,
  search: searchAdapter,
  model: modelAdapter,
  github: gitHubAdapter,
  jira: jiraAdapter,
  netsuite: netSuiteAdapter,
  sap: sapAdapter,
};

/** Monid is no kind that a connection can ask for, or its calls could go round billing. */
export function adapterOf(setups: Setups & { monid?: MonidSetup }): {
  kind: Kind | typeof MONID;
  adapter: Adapter<unknown>;
  setup: unknown;
} {
  if (setups.monid) return { kind: MONID, adapter: monidAdapter, setup: setups.monid };
  const [kind] = kindsIn(setups) as [Kind];
  return { kind, adapter: ADAPTERS[kind], setup: setups[kind] };
}
