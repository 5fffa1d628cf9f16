import type { Call } from '@toolgate/contracts/calls';
import { placeStep } from '@toolgate/contracts/gateway';
import { parseExact } from '@toolgate/contracts/json';
import type { ServiceContext } from '@toolgate/service';
import { toJson } from './call-reply';
import type { CallBroker } from './broker';

/** A workflow's steps come to the same broker as the calls of every other door. */
export function serveSteps(context: ServiceContext, broker: CallBroker): void {
  context.serve(placeStep, async ({ request, key, started_by }, agent) => {
    const submission = { door: 'workflow', idempotencyKey: key, startedBy: started_by } as const;
    return parseExact(toJson(await broker.submit(agent, request, submission))) as Call;
  });
}
