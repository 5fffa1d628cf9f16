import { isPaid } from '@toolgate/contracts/billing';
import type { Tool } from '@toolgate/contracts/connector';
import type { LackedTool, ToolSummary } from '@toolgate/contracts/guide-generator';
import type { OfferedTool, Terms } from '@toolgate/contracts/policy';
import { descriptionOf, perRecord } from '@toolgate/service';
import { PERMISSION_NAMES } from '../text/phrases';
import { clip, oneLine } from '../text/quoting';
import type { AgentTool } from '../view/view';

const MAX_GIST_LENGTH = 120;
const MAX_WHY_LENGTH = 160;

const WAIT_WORDS: Record<ToolSummary['waits'], string> = {
  never: 'runs at once',
  sometimes: 'may wait for approval',
  always: 'waits for approval',
};

/** The first sentence of the server's description. */
export const gistOf = perRecord((tool: Tool): string => {
  const { description, title = '' } = descriptionOf(tool);
  const start = oneLine((description.trim() || title).slice(0, 4 * MAX_GIST_LENGTH));
  return clip(start.split(/(?<=[.!?]) (?=\p{Lu})/u)[0] as string, MAX_GIST_LENGTH);
});

export function whetherItWaits({ waits, may_wait }: Terms): ToolSummary['waits'] {
  if (waits.length > 0) return 'always';
  return may_wait.length > 0 ? 'sometimes' : 'never';
}

/** Such as "Write, waits for approval". */
export function termsInBrief({ record, terms }: AgentTool): string {
  const outcome = terms.refused_now
    ? `refused at present (${terms.refused_now.code})`
    : WAIT_WORDS[whetherItWaits(terms)];
  const price = isPaid(record) ? ', paid: ask core_quote first' : '';
  const ended = terms.no_longer_earned ? ` (no longer earned: ${terms.no_longer_earned})` : '';
  const saving = terms.saves_with ? ' (a change if told to save a file)' : '';
  return `${PERMISSION_NAMES[terms.permission]}${saving}, ${outcome}${terms.earned ? ' (earned)' : ended}${price}`;
}

export function summarize({ name, record, terms }: AgentTool): ToolSummary {
  return {
    name,
    server_says: gistOf(record),
    permission: terms.permission,
    waits: whetherItWaits(terms),
    earned: terms.earned,
    no_longer_earned: terms.no_longer_earned,
    refused_now: terms.refused_now?.code,
  };
}

export function summarizeLacked({ name, record, terms }: AgentTool): LackedTool {
  const { code, why = '' } = terms.lacked ?? {};
  return {
    name,
    server_says: gistOf(record),
    permission: terms.permission,
    // The refusal's own text is worded for a caller who may have mistyped a name.
    why: code === 'unknown_tool' ? 'It is not turned on.' : clip(oneLine(why), MAX_WHY_LENGTH),
  };
}

/** The server's text comes last, so that nothing after it could be mistaken for Toolgate's. */
export function compactForm(tool: AgentTool): OfferedTool {
  const { name, connection, upstream_name } = tool.record;
  const { permission, risks, saves_with } = tool.terms;
  const own = descriptionOf(tool.record);
  const theirs = own.description && ` All that follows is from its server:\n${own.description}`;
  const description = `${termsInBrief(tool)}.${theirs}`;
  return { name, connection, upstream_name, ...own, description, permission, risks, saves_with };
}
