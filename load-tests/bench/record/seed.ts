import { auditService } from '@toolgate/audit';
import {
  callRecordId,
  CallTally,
  firstIdAt,
  layOut,
  openStore,
  type CallRecord,
} from '@toolgate/audit/internals';
import { randomHex } from '@toolgate/bus';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { ERASURES } from '@toolgate/contracts/workspace';
import { readSettings, startServices, type Service, type ServiceContext } from '@toolgate/service';
import type { Settings } from '../../shared/targets/database';
import { WORKSPACE } from '../../shared/targets/toolgate';

const COMMIT_CALLS = 2000;
const AGENTS = 1000;
const CALLS_PER_MS = 10;

/** One call in 10,000 has a rare agent, tool and connection, and one in 1,000 fails. */
function callAt(index: number, start: number): CallRecord {
  const received_at = start + Math.floor(index / CALLS_PER_MS);
  const isRare = index % 10_000 === 7;
  const connection = isRare ? 'rare' : 'common';
  return {
    _id: callRecordId(WORKSPACE, firstIdAt(received_at) + randomHex(15)),
    workspace: WORKSPACE,
    agent: isRare ? 'rare' : `agent-${index % AGENTS}`,
    person: index % 100 === 0 ? 'cleo' : undefined,
    tool: `${connection}__tool_${index % 10}`,
    connection,
    door: 'rest',
    decision: 'run',
    trace_id: randomHex(32),
    status: index % 1000 === 3 ? 'failed' : 'succeeded',
    received_at,
    ended_at: received_at + 5,
  };
}

/** Writes calls as the audit service does, as if 10,000 had come each second a day ago. */
export async function seedActivity({ database }: ServiceContext, count: number): Promise<void> {
  const store = await openStore(database);
  const start = Date.now() - DAY_MS;
  for (let first = 0; first < count; first += COMMIT_CALLS) {
    const calls = Array.from({ length: COMMIT_CALLS }, (_, index) => callAt(first + index, start));
    const tally = new CallTally();
    const entries = calls.map((call) => {
      tally.add(call);
      const { _id: target, agent: id, tool, status, received_at: at } = call;
      const details = { tool, arguments_digest: randomHex(64), result_digest: randomHex(64) };
      return {
        at,
        actor: { kind: 'agent' as const, id },
        action: `call.${status}`,
        target,
        details,
      };
    });
    const newCalls = await layOut(calls);
    await database.transaction(async (session) => {
      await store.calls.add(newCalls, session);
      await store.calls.countEnded(calls, session);
      await store.daily.add(tally, session);
      await store.log.append(new Map([[WORKSPACE, entries]]), session);
    });
  }
}

/** Does the work with the audit service's context, and with nothing else running. */
export async function asAudit(settings: Settings, work: Service['start']): Promise<void> {
  const { needs, migrations } = auditService;
  const services: Service[] = [
    // No service starts until it has learnt which workspaces were deleted.
    { name: 'workspace', owns: [ERASURES], reads: [], start: async () => undefined },
    { name: 'audit', owns: [], reads: [], needs, migrations, start: work },
  ];
  await (await startServices(services, readSettings(settings))).stop();
}
