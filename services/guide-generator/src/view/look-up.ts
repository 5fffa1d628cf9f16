import { ToolgateError } from '@toolgate/contracts/errors';
import type { AgentApp, AgentTool, View } from './view';

export const appPageId = ({ id }: AgentApp): string => `app-${id}`;

export function appIn({ apps }: View, id: string): AgentApp {
  const app = apps.find((each) => each.id === id);
  if (app) return app;
  throw new ToolgateError('not_found', {
    why: `There is no app "${id}".`,
    next_step: 'Use an id from core_workspace_home, or leave the app out.',
  });
}

/** A tool that the agent lacks is refused as a call of it would be. */
export function toolIn({ apps }: View, name: string): { app: AgentApp; tool: AgentTool } {
  for (const app of apps.filter(({ id }) => name.startsWith(id))) {
    const tool = [...app.has, ...app.lacks].find((each) => each.name === name);
    if (tool?.terms.lacked) throw new ToolgateError(tool.terms.lacked.code, tool.terms.lacked);
    if (tool) return { app, tool };
  }
  throw new ToolgateError('unknown_tool', {
    why: 'You have no tool of this name.',
    next_step: 'Find one with core_tool_search.',
  });
}

interface Task {
  title: string;
  steps: { tool: AgentTool; why: string }[];
}

/** The catalogue's tasks for which the agent has a tool at every step. */
export function tasksIn({ entry, has }: AgentApp): Task[] {
  const toolNamed = (name: string): AgentTool | undefined =>
    has.find(({ record }) => record.upstream_name === name);
  return (entry?.tasks ?? []).flatMap(({ title, steps }) => {
    const possible = steps.flatMap(({ tools, why }) => {
      const tool = tools.map(toolNamed).find(Boolean);
      return tool ? { tool, why } : [];
    });
    return possible.length === steps.length ? { title, steps: possible } : [];
  });
}
