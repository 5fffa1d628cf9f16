import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { Connection, mongo } from 'mongoose';

export const LOOK_FOR_ABANDONED_MS = SECOND_MS;

/** No live transaction pauses this long between two statements. One that did would start over. */
const ABANDONED_AFTER_MS = 3 * SECOND_MS;

interface IdleSession {
  lsid: { id: mongo.UUID };
  transaction: { parameters: { txnNumber: unknown }; timeActiveMicros: unknown };
}

/** Differs after each statement. */
function progressOf({ lsid, transaction }: IdleSession): string {
  return [lsid.id, transaction.parameters.txnNumber, transaction.timeActiveMicros].join(' ');
}

/**
 * Makes a job that aborts the transactions of killed or frozen processes, whose locks MongoDB would
 * keep for a minute or more. It sees only those of its own user and name, so it needs no privilege.
 */
export function abandonedTransactionSweeper(connection: Connection): () => Promise<void> {
  const client = connection.getClient();
  const admin = client.db('admin');
  const pipeline = [
    { $currentOp: { idleSessions: true } },
    {
      $match: { type: 'idleSession', appName: client.options.appName, transaction: { $ne: null } },
    },
  ];
  let firstSeen = new Map<string, number>();

  return async () => {
    const sessions = await admin.aggregate<IdleSession>(pipeline).toArray();
    const now = performance.now();
    const seenAt = (session: IdleSession): number => firstSeen.get(progressOf(session)) ?? now;
    const abandoned = sessions.filter((session) => now - seenAt(session) >= ABANDONED_AFTER_MS);
    firstSeen = new Map(sessions.map((session) => [progressOf(session), seenAt(session)]));
    if (abandoned.length === 0) return;
    await admin.command({ killSessions: abandoned.map(({ lsid }) => ({ id: lsid.id })) });
  };
}
