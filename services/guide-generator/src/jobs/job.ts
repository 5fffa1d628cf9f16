import type { PageEntry } from '@toolgate/contracts/guide-generator';
import type { Page } from '../pages/page';
import { blocks, code, numbered } from '../text/markdown';
import { termsInBrief } from '../tools/summary';
import type { AgentTool, View } from '../view/view';

export interface Step {
  what: string;
  /** The agent's tools that can do it. With an empty list, the step is left to the person. */
  tools?: AgentTool[];
  /** The agent is to ask its person before this step. */
  isChange?: boolean;
}

export interface Job extends Omit<PageEntry, 'kind'> {
  /** Nothing, if the agent lacks what the job needs. */
  steps(view: View): Step[] | undefined;
}

const RULES =
  'Read before you change anything, and ask your person before each change. Take every value from ' +
  'them or from a result. If a call waits, pass its link on and use `core_call_wait`. If one is ' +
  'refused, stop and say why.';

function describeStep({ what, tools, isChange }: Step): string {
  if (tools?.length === 0) return `${what} You have no tool for this: leave it to your person.`;
  const named = tools?.map((tool) => `${code(tool.name)} (${termsInBrief(tool)})`).join(' or ');
  return [isChange && 'Ask first.', what, named && `Use ${named}.`].filter(Boolean).join(' ');
}

export function pageOfJob({ steps: stepsFor, ...entry }: Job, view: View): Page | undefined {
  const steps = stepsFor(view);
  const write = (): string => blocks(entry.about, RULES, numbered((steps ?? []).map(describeStep)));
  return steps && { ...entry, write };
}
