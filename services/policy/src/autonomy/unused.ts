import { readToolsUsed } from '@toolgate/contracts/audit';
import { isOthers } from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import { listUnusedTools, removeUnusedTools, UNUSED_DAYS } from '@toolgate/contracts/policy';
import { DAY_MS, type Caller } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  FORMER_AGENTS,
  removedAt,
  updateAgent,
  type Agent,
} from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import type { GovernedTool } from '../rulebook/governed-tool';
import { reachOf } from '../rulebook/reach';
import type { Rulebook } from '../rulebook/rulebook';

const nameOf = ({ tool }: GovernedTool): string => tool.name;

export function serveUnusedTools(context: ServiceContext, rulebook: Rulebook): void {
  const { ask, models, serve } = context;

  async function survey(
    caller: Caller,
    id: string,
  ): Promise<{ agent: Agent; has: GovernedTool[]; unused: GovernedTool[] }> {
    const { workspace } = caller;
    const from = Date.now() - UNUSED_DAYS * DAY_MS;
    const { tools, first_call_at = Infinity } = await ask(readToolsUsed, caller, {
      agent: id,
      from,
    });
    const since = removedAt(models, FORMER_AGENTS, workspace, id);
    const agent = found(models.get(AGENTS, workspace, id), `agent "${id}"`);
    const has = reachOf(rulebook.of(workspace), agent).map(({ tool }) => tool);
    // An agent that began work lately has not had the time to need all its tools.
    if (Math.max(first_call_at, since) > from) return { agent, has, unused: [] };
    const used = new Set(tools);
    const unused = has.filter(
      (tool) => !used.has(nameOf(tool)) && !isOthers(tool.connection, caller),
    );
    return { agent, has, unused };
  }

  serve(listUnusedTools, async ({ id, ...paging }, caller) => {
    const { unused } = await survey(caller, id);
    const items = unused.map((tool) => ({ name: nameOf(tool), permission: tool.permission }));
    return pageThrough(items, paging, ({ name }) => name);
  });

  serve(removeUnusedTools, async ({ id, tools: chosen }, caller) => {
    const { agent, has, unused } = await survey(caller, id);
    const idle = new Set(unused.map(nameOf));
    const stray = chosen?.find((name) => !idle.has(name));
    if (stray !== undefined) {
      const why = `"${stray}" is not among this agent’s unused tools.`;
      throw new ToolgateError('conflict', { why, next_step: 'List them again.' });
    }
    const removed = new Set(chosen ?? idle);
    const tools = (agent.scoped ? agent.tools : has.map(nameOf)).filter(
      (name) => !removed.has(name),
    );
    if (removed.size > 0) await ask(updateAgent, caller, { id, scoped: true, tools });
    return { removed: [...removed].sort() };
  });
}
