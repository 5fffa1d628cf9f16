import { appNamed, knowledgeOf, type Knowledge } from '@toolgate/catalogue';
import type { Amount } from '@toolgate/contracts/calls';
import type { JsonObject } from '@toolgate/contracts/json';
import { META_SERVER, PIPEBOARD_SERVER } from './ad-servers';
import { adsAmount } from './ads';
import { toAmount, type AmountRule, type LookUp } from './statement';
import { stripeAmount } from './stripe';

const RULES: Record<NonNullable<Knowledge['amount']>, AmountRule> = {
  meta: adsAmount(META_SERVER),
  pipeboard: adsAmount(PIPEBOARD_SERVER),
  stripe: stripeAmount,
};

/** Unknown unless the catalogue has a rule for the tool: a number's unit cannot be guessed. */
export async function stateAmount(
  { app, tool, args }: { app: string | undefined; tool: string; args: JsonObject },
  lookUp: LookUp,
): Promise<Amount> {
  const { amount: rule } = knowledgeOf(appNamed(app), tool);
  return toAmount(rule ? await RULES[rule]({ tool, args }, lookUp) : []);
}
