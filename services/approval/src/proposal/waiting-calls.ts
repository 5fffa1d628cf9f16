import { approvalUrl, listWaitingCallers, listWaitingCalls } from '@toolgate/contracts/approval';
import type { ServiceContext } from '@toolgate/service';
import type { ProposalStore } from './store';

/** For an agent's self-check and the connector's sessions, which get nothing of a call's data. */
export function serveWaitingCalls({ serve, settings }: ServiceContext, store: ProposalStore): void {
  serve(listWaitingCalls, async (query, { workspace }) => {
    const { count, first } = await store.findPendingOf({ workspace, ...query }, Date.now());
    const items = first.map(({ _id, call, expires_at }) => ({
      call_id: call.id,
      tool: call.tool,
      url: approvalUrl(settings.publicUrl, _id),
      expires_at: new Date(expires_at).toISOString(),
    }));
    return { count, items };
  });
  serve(listWaitingCallers, async ({ connection }, { workspace }) => ({
    items: await store.findCallersWaitingOn(workspace, connection),
  }));
}
