import { auditLag } from '@toolgate/contracts/audit';
import { SECOND_MS, SYSTEM } from '@toolgate/contracts/primitives';
import type { Cleanup, ServiceContext } from '@toolgate/service';
import type { Store } from '../store';
import { watchLag, watchQueues } from './call-metrics';
import { catchUp, catchUpOf, lagOf } from './operations';
import { partitionName, type Partition, type Position } from './partition';
import { Recorder } from './recorder';
import { keepRecording } from './schedule';

const TRIM_EVERY_MS = 5 * SECOND_MS;

function follow(
  context: ServiceContext,
  recorder: Recorder,
  { index, count }: Partition,
): Cleanup[] {
  const name = partitionName(index, count);
  return [
    context.serve(lagOf(name), () => ({ lag_ms: recorder.lagMs(Date.now()) })),
    context.serve(catchUpOf(name), () => recorder.catchUp()),
  ];
}

/** The first partition's writer answers for all, and trims the streams behind the slowest. */
function lead(context: ServiceContext, recorder: Recorder, { count }: Partition): Cleanup[] {
  const others = Array.from({ length: count - 1 }, (_, index) => partitionName(index + 1, count));
  const trimmer = context.bus.trimmer();

  const catchUpAll = (): Promise<Omit<Position, 'pagePrefix'>[]> =>
    Promise.all([
      recorder.catchUp(),
      ...others.map((name) => context.askPatiently(catchUpOf(name), SYSTEM, {})),
    ]);

  return [
    ...watchQueues(context),
    context.every(TRIM_EVERY_MS, async () => {
      const positions = await catchUpAll();
      if (positions.some(({ epoch }) => epoch !== positions[0]?.epoch)) return;
      await trimmer.runOnce(Math.min(...positions.map(({ sequence }) => sequence)), Date.now());
    }),
    context.serve(auditLag, async () => {
      const lags = await Promise.all(others.map((name) => context.ask(lagOf(name), SYSTEM, {})));
      return { lag_ms: Math.max(recorder.lagMs(Date.now()), ...lags.map(({ lag_ms }) => lag_ms)) };
    }),
    context.serve(catchUp, async () => {
      await catchUpAll();
      return {};
    }),
  ];
}

/** Makes this replica the partition's one writer, until the clean-up is run. */
export async function startRecorders(
  context: ServiceContext,
  store: Store,
  partition: Partition,
): Promise<Cleanup> {
  const recorder = new Recorder(context, store, partition);
  await recorder.runOnce();

  const jobs = [
    watchLag(context, () => recorder.lagMs(Date.now())),
    keepRecording(context, recorder),
    ...(partition.index === 0 ? lead : follow)(context, recorder, partition),
  ];

  return async () => {
    await Promise.all(jobs.map((stop) => stop()));
    recorder.stop();
  };
}
