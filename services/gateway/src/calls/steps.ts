import type { Call } from '@toolgate/contracts/calls';
import { parseExact } from '@toolgate/contracts/json';
import { placeStep } from '@toolgate/contracts/trigger';
import type { ServiceContext } from '@toolgate/service';
import { toJson } from './call-reply';
import type { Desk } from './desk';

/** A workflow's steps come to the same desk as the calls of every other door. */
export function serveSteps(context: ServiceContext, desk: Desk): void {
  context.serve(placeStep, async ({ request, key, started_by }, agent) => {
    const placing = { door: 'workflow', idempotencyKey: key, startedBy: started_by } as const;
    return parseExact(toJson(await desk.place(agent, request, placing))) as Call;
  });
}
