import { listWaitingCalls, type WaitingCalls } from '@toolgate/contracts/approval';
import {
  describeTool,
  getAgentGuide,
  getAgentGuidePage,
  getAgentSelfCheck,
  getGuide,
  getGuidePage,
  getHome,
  listCompactTools,
  readGuide,
  searchTools,
  whoami,
  type SelfCheck,
} from '@toolgate/contracts/guide-generator';
import type { ParsedInputOf } from '@toolgate/contracts/operation';
import { vetExamples } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import { FORMER_AGENTS, FORMER_PEOPLE } from '@toolgate/contracts/workspace';
import type { Service, ServiceContext } from '@toolgate/service';
import { NEEDS } from './needs';
import { guideFor, readPage } from './pages/contents';
import { home, selfCheck } from './self-check';
import { describe } from './tools/manual';
import { search } from './tools/search';
import { compactForm } from './tools/summary';
import type { View } from './view/view';
import { VIEW_KINDS, Views } from './view/views';
import { serveWriteUps } from './write-ups/serve';
import { WRITE_UPS } from './write-ups/write-ups';

const MAX_WAITING_SHOWN = 10;

function servePages({ serve }: ServiceContext, views: Views): void {
  serve(getGuide, async (_, agent) => guideFor(await views.of(agent)));
  serve(getAgentGuide, async ({ id }, admin) => guideFor(await views.of(admin, id)));
  for (const operation of [getGuidePage, readGuide]) {
    serve(operation, async ({ page }, agent) => readPage(await views.of(agent), page));
  }
  serve(getAgentGuidePage, async ({ id, page }, admin) =>
    readPage(await views.of(admin, id), page),
  );
}

function serveSelfCheck({ ask, log, serve }: ServiceContext, views: Views): void {
  /** Fails softly, since the rest of a self-check is most useful when a service is down. */
  function waitingCalls({ agent, apps }: View, viewer: Caller): Promise<WaitingCalls | null> {
    const connections = apps.map(({ id }) => id);
    const query = { agent: agent.id, connections, limit: MAX_WAITING_SHOWN };
    return ask(listWaitingCalls, viewer, query).catch((err: unknown) => {
      log.warn({ err }, 'An agent’s waiting calls could not be read');
      return null;
    });
  }

  async function check(
    input: ParsedInputOf<typeof whoami>,
    viewer: Caller,
    id: string,
  ): Promise<SelfCheck> {
    const view = await views.of(viewer, id);
    return selfCheck(view, input, input.cursor ? null : await waitingCalls(view, viewer));
  }

  serve(whoami, (input, agent) => check(input, agent, agent.id));
  serve(getAgentSelfCheck, (input, admin) => check(input, admin, input.id));
  serve(getHome, async (_, agent) => {
    const view = await views.of(agent);
    return home(view, await waitingCalls(view, agent));
  });
}

function serveTools({ ask, serve }: ServiceContext, views: Views): void {
  serve(listCompactTools, async (_, agent) => {
    const { isSearchMode, tools } = await views.of(agent);
    return { is_search_mode: isSearchMode, items: isSearchMode ? [] : tools.map(compactForm) };
  });
  serve(searchTools, async (input, agent) => search(await views.of(agent), input));
  serve(describeTool, async ({ tool }, agent) =>
    describe(await views.of(agent), tool, async (examples, are_partial) => {
      const { fit } = await ask(vetExamples, agent, { tool, examples, are_partial });
      return fit;
    }),
  );
}

/** Tells each agent what it can do, from the live settings. It never sees a call's data. */
export const guideService: Service = {
  name: 'guide-generator',
  owns: [WRITE_UPS],
  reads: [...VIEW_KINDS, FORMER_AGENTS, FORMER_PEOPLE],
  needs: NEEDS,

  async start(context) {
    const views = new Views(context);
    servePages(context, views);
    serveSelfCheck(context, views);
    serveTools(context, views);
    serveWriteUps(context);
  },
};
