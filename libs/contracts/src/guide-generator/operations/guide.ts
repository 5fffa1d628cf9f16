import { z } from 'zod';
import { ById, Id, ToolName } from '../../primitives/names';
import { ADMINS, ANY_AGENT, operationsOf } from '../../operation/operation';
import { OfferedTool } from '../../policy/operations/checks';
import { Guide, GuidePage, Home, SelfCheck, ToolManual, ToolSummary } from '../guide';

const operation = operationsOf('guide-generator');

const PageId = z.string().min(1).max(100);
const OneApp = Id.optional().describe('Only this app.');

const SelfCheckInput = z.strictObject({
  app: OneApp,
  cursor: z.string().max(400).optional().describe('The last next_cursor.'),
});

export const whoami = operation({
  name: 'whoami',
  summary: 'The self-check: who this agent is, and what it can and cannot do',
  route: { method: 'GET', path: '/v1/whoami', access: ANY_AGENT },
  input: SelfCheckInput,
  output: SelfCheck,
});

export const getGuide = operation({
  name: 'guide.get',
  summary: 'Get this agent’s instructions, and the list of its guide’s pages and ready jobs',
  route: { method: 'GET', path: '/v1/guide', access: ANY_AGENT },
  output: Guide,
});

export const getGuidePage = operation({
  name: 'guide.page',
  summary: 'Read a page or a ready job of this agent’s guide',
  route: { method: 'GET', path: '/v1/guide/{page}', access: ANY_AGENT },
  input: z.strictObject({ page: PageId }),
  output: GuidePage,
});

export const readGuide = operation({
  name: 'guide.read',
  summary: 'Read a page of the guide, or its contents',
  input: z.strictObject({ page: PageId.default('contents') }),
  output: GuidePage,
});

export const getHome = operation({
  name: 'home',
  summary: 'Get an overview of this agent’s apps and open proposals',
  route: { method: 'GET', path: '/v1/home', access: ANY_AGENT },
  output: Home,
});

export const searchTools = operation({
  name: 'tools.search',
  summary: 'Find this agent’s tools by what they do, best first',
  route: { method: 'GET', path: '/v1/tools/search', access: ANY_AGENT },
  input: z.strictObject({
    query: z.string().trim().min(1).max(400).describe('A few words, such as "list invoices".'),
    app: OneApp,
    limit: z.coerce.number<number>().int().min(1).max(25).default(8),
  }),
  output: z.object({ matches: z.int(), items: z.array(ToolSummary), next_step: z.string() }),
});

export const describeTool = operation({
  name: 'tools.describe',
  summary: 'Describe one of this agent’s tools in full',
  route: { method: 'GET', path: '/v1/tools/{tool}', access: ANY_AGENT },
  input: z.strictObject({ tool: ToolName }),
  output: ToolManual,
});

export const getAgentSelfCheck = operation({
  name: 'agents.whoami',
  summary: 'See an agent’s self-check',
  route: { method: 'GET', path: '/v1/agents/{id}/whoami', access: ADMINS },
  input: SelfCheckInput.extend({ id: Id }),
  output: SelfCheck,
});

export const getAgentGuide = operation({
  name: 'agents.guide.get',
  summary: 'See an agent’s instructions, and the list of its guide’s pages and ready jobs',
  route: { method: 'GET', path: '/v1/agents/{id}/guide', access: ADMINS },
  input: ById,
  output: Guide,
});

export const getAgentGuidePage = operation({
  name: 'agents.guide.page',
  summary: 'Read a page or a ready job of an agent’s guide',
  route: { method: 'GET', path: '/v1/agents/{id}/guide/{page}', access: ADMINS },
  input: z.strictObject({ id: Id, page: PageId }),
  output: GuidePage,
});

export const listCompactTools = operation({
  name: 'tools.list-compact',
  summary: 'List an agent’s tools as MCP clients are sent them. In search mode there are none',
  output: z.object({ is_search_mode: z.boolean(), items: z.array(OfferedTool) }),
});
