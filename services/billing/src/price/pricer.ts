import { coalesce, problemOf } from '@toolgate/bus';
import {
  ENDPOINT_PAUSES,
  inspectPrice,
  paidEndpointOf,
  type Bound,
  type PaidEndpoint,
} from '@toolgate/contracts/billing';
import { problem, type Problem } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import { SYSTEM, toMicros } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { formatMicros } from '@toolgate/wording';
import { settingsOf } from '../settings';
import { worstCase } from './worst-case';

/** A price, a reason to refuse, or both. */
export type Quote = { micros: number; error?: undefined } | { micros?: number; error: Problem };

function howToFit(bound: Bound | undefined): string {
  const fields = [bound?.limit, bound?.length_of, ...(bound?.times ?? [])].filter(Boolean);
  const less = fields.length > 0 ? `less in ${fields.join(' or ')}` : 'a cheaper option';
  return `Ask for ${less}, or ask an owner to raise the cap.`;
}

function quoteOf(
  price: unknown,
  args: JsonObject,
  { bound, capMicros }: { bound?: Bound; capMicros: number },
): Quote {
  const worst = worstCase(price, args, bound);
  const cap = `The cap for one call is ${formatMicros(capMicros)}.`;
  if ('why' in worst) {
    const why = `This call’s price has no upper bound. ${worst.why} ${cap}`;
    return { error: problem('price_unknown', { why, next_step: worst.next_step }) };
  }
  if (worst.micros <= capMicros) return worst;
  const why = `This call could cost ${formatMicros(worst.micros)}. ${cap}`;
  return { ...worst, error: problem('price_over_cap', { why, next_step: howToFit(bound) }) };
}

/** Prices calls from what Monid says now. */
export class Pricer {
  private readonly inspections = new Map<string, () => Promise<{ price?: unknown }>>();

  constructor(private readonly context: ServiceContext) {}

  /** Never fails: a price that cannot be had is a reason to refuse. */
  async quote(workspace: string, endpointId: string, args: JsonObject): Promise<Quote> {
    const { models } = this.context;
    const endpoint = paidEndpointOf(models, workspace, endpointId);
    if (endpoint === undefined) return { error: problem('unknown_tool') };
    const pause = models.get(ENDPOINT_PAUSES, workspace, endpointId);
    if (pause) {
      return {
        error: problem('endpoint_paused', { why: `This endpoint is paused. ${pause.why}` }),
      };
    }
    try {
      const { price } = await this.livePrice(workspace, endpoint);
      const capMicros = toMicros(settingsOf(models, workspace).max_call_usd);
      return quoteOf(price, args, { bound: endpoint.bound, capMicros });
    } catch (error) {
      return { error: problemOf(error) };
    }
  }

  /** Concurrent calls share one request to Monid, never one that was sent before they arrived. */
  livePrice(workspace: string, { provider, endpoint }: PaidEndpoint): Promise<{ price?: unknown }> {
    const key = JSON.stringify([workspace, provider, endpoint]);
    const inspect =
      this.inspections.get(key) ??
      coalesce(() =>
        this.context.ask(inspectPrice, { ...SYSTEM, workspace }, { provider, endpoint }),
      );
    this.inspections.set(key, inspect);
    return inspect();
  }
}
