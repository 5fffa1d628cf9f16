import { snapshotOf, type Bus } from '@toolgate/bus';
import { auditLag } from '@toolgate/contracts/audit';
import { CONNECTIONS, type Connection } from '@toolgate/contracts/connector';
import { SECOND_MS, SYSTEM, VERSION } from '@toolgate/contracts/primitives';
import { causeOf, connectDatabase } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { askEveryService } from '../provision/setup-bus';
import { fail, judgeDisk, ok, warn, type Finding } from './finding';

/** Earlier releases have known faults in their security or their storage. */
const SOUND_NATS = ['2.11.16', '2.12.7'] as const;
const MAX_LAG_MS = 5 * SECOND_MS;
const MAX_WAITING = 100;

function judgeNats(version: string): Finding {
  const [oldLine, newLine] = SOUND_NATS;
  const sound = version.startsWith('2.11.') ? oldLine : newLine;
  if (version.localeCompare(sound, 'en', { numeric: true }) >= 0) {
    return ok('NATS', `${version}, with JetStream.`);
  }
  return warn('NATS', `${version}, with JetStream. For production, use ${newLine} or later.`);
}

async function checkServices(bus: Bus): Promise<Finding[]> {
  return (await askEveryService(bus)).map(({ service, version, faults }) => {
    if (faults.length > 0) return fail(service, `${faults.join(' ')} See its log.`);
    if (version === VERSION) return ok(service, 'Ready.');
    return warn(service, `It runs ${version}, and this command is ${VERSION}.`);
  });
}

async function checkRecord(bus: Bus): Promise<Finding[]> {
  const { lag_ms } = await bus.requests.ask(auditLag, SYSTEM, {});
  if (lag_ms < MAX_LAG_MS) return [ok('record', 'Up to date.')];
  const behind = `${Math.round(lag_ms / SECOND_MS)} s behind`;
  return [fail('record', `It is ${behind}, and at 30 s calls are refused. Check MongoDB.`)];
}

async function checkQueues(bus: Bus): Promise<Finding[]> {
  const behind = (await bus.backlog.ofReaders()).filter(({ waiting }) => waiting > MAX_WAITING);
  if (behind.length === 0) return [ok('queues', 'No reader is behind.')];
  return behind.map(({ reader, waiting }) =>
    warn(
      'queues',
      `${waiting} messages wait for "${reader}". Check its service, or add a replica.`,
    ),
  );
}

async function checkConnections(bus: Bus): Promise<Finding[]> {
  const kinds = [CONNECTIONS.name];
  const { changes } = await bus.requests.ask(snapshotOf('connector'), SYSTEM, { kinds });
  const findings = changes.flatMap(({ workspace, id, value }) => {
    const { status, failure } = value as Connection;
    // A failure quotes the server, so it is shown as a quoted string.
    const text = `${workspace}/${id} has failed: ${JSON.stringify(failure)}`;
    return status === 'failed' ? [fail('connections', text)] : [];
  });
  return findings.length > 0
    ? findings
    : [ok('connections', `None of ${changes.length} has failed.`)];
}

export async function checkBus(bus: Bus): Promise<Finding[]> {
  const checks = {
    services: checkServices,
    record: checkRecord,
    queues: checkQueues,
    connections: checkConnections,
  };
  const findings = await Promise.all(
    Object.entries(checks).map(([topic, check]) =>
      check(bus).catch((error: unknown) => [fail(topic, `Cannot be checked: ${causeOf(error)}`)]),
    ),
  );
  return [judgeNats(bus.serverVersion), ...findings.flat()];
}

export async function checkDatabase(url: string): Promise<Finding[]> {
  try {
    const connection = await connectDatabase(url);
    // A service's own user may not ask this.
    const stats = await (connection.db as mongo.Db).stats().catch(() => undefined);
    await connection.close();
    const disk =
      stats?.fsTotalSize && judgeDisk('MongoDB disk', stats.fsTotalSize - stats.fsUsedSize);
    return [ok('MongoDB', 'A replica set, with a primary.'), ...(disk ? [disk] : [])];
  } catch (error) {
    return [fail('MongoDB', `The server in MONGODB_URL cannot be used: ${causeOf(error)}.`)];
  }
}
