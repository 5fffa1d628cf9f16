import { quoteCall } from '@toolgate/contracts/billing';
import type { JsonObject } from '@toolgate/contracts/json';
import type { OutputOf } from '@toolgate/contracts/operation';
import { SYSTEM } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { KnownSituation } from '../decision/situation';

/** What billing says of a call, with no effect. Undefined for a tool that is free. */
export async function quoteFor(
  { ask }: ServiceContext,
  { workspace, agent, tool }: KnownSituation,
  given: JsonObject,
): Promise<OutputOf<typeof quoteCall> | undefined> {
  if (!tool.paid) return undefined;
  const asked = { agent: agent.id, endpoint_id: tool.paid.id, arguments: given };
  return ask(quoteCall, { ...SYSTEM, workspace: workspace.id }, asked);
}
