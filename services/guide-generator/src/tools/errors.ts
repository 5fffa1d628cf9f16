import { isPaid } from '@toolgate/contracts/billing';
import type { ErrorCode } from '@toolgate/contracts/errors';
import type { AgentApp, AgentTool } from '../view/view';
import { whetherItWaits } from './summary';

const OF_ANY_TOOL: ErrorCode[] = [
  'invalid_arguments',
  'tool_error',
  'rate_limited',
  'connection_down',
];
const OF_PAID_TOOLS: ErrorCode[] = [
  'price_over_cap',
  'price_unknown',
  'out_of_credits',
  'budget_reached',
];

/** The errors that these tools' terms make likely. */
export function likelyErrors(app: AgentApp, tools: AgentTool[]): ErrorCode[] {
  const codes = new Set(tools.length > 0 ? OF_ANY_TOOL : []);
  const add = (applies: unknown, ...more: ErrorCode[]): void => {
    if (applies) for (const code of more) codes.add(code);
  };
  for (const { record, terms } of tools) {
    if (terms.refused_now) codes.add(terms.refused_now.code);
    add(!app.takes_personal_data, 'personal_data');
    add(terms.may_be_refused.length > 0, 'blocked');
    add(terms.email_kind, 'email_paused');
    add(whetherItWaits(terms) !== 'never', 'declined', 'lapsed');
    add(true, terms.permission === 'read' ? 'upstream_timeout' : 'outcome_unknown');
    add(terms.saves_with, terms.saving_refused ? 'out_of_scope' : 'outcome_unknown');
    add(isPaid(record), ...OF_PAID_TOOLS);
  }
  return [...codes];
}
