import { coalesce, hedged } from '@toolgate/bus';
import {
  getAuditKey,
  listAudit,
  makeCheckpoint,
  RETENTIONS,
  verifyAudit,
} from '@toolgate/contracts/audit';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { DEPLOYMENT, SECOND_MS, SYSTEM } from '@toolgate/contracts/primitives';
import { ERASURES } from '@toolgate/contracts/workspace';
import { sweepEachMinute, whileLeased, type Service, type ServiceContext } from '@toolgate/service';
import { serveActivity } from './calls/activity';
import { serveCalls } from './calls/call-reader';
import { serveConnectionActivity } from './calls/connection-activity';
import { markOf } from './chain/checkpoint';
import { Checkpoints } from './chain/checkpoints';
import { SignedLog } from './chain/signed-log';
import { serveActivityExports } from './export/export-activity';
import { serveLogExports } from './export/export-log';
import { NEEDS } from './needs';
import { afterRestore } from './restore/after-restore';
import { pruneRestoredData } from './restore/prune-restored-data';
import { finishErasures, serveErasure } from './erasure/erase-call';
import { eraseCopies } from './erasure/erase-copies';
import { ERASED_CALLS, UNFINISHED_ERASURES } from './erasure/erased-calls';
import { applyEveryRetention, serveRetention } from './erasure/retention';
import { serveFlags } from './history/flag';
import { servePastCalls } from './history/past-calls';
import { serveTrackRecords } from './history/past-proposals';
import { MIGRATIONS } from './migrations';
import { openStore, type ReaderContext } from './store';
import { catchUp } from './writer/operations';
import { Partition } from './writer/partition';
import { startRecorders } from './writer/start';

export { LogHistory } from './restore/log-history';
export { signersOf, SIGNING_KEY_FACT } from './chain/keys';
export { verifyExport } from './export/verify-export';

const SIGN_EVERY_MS = 5 * SECOND_MS;
const FINISH_ERASURES_EVERY_MS = 2 * SECOND_MS;

/** The writer that was asked may have died, and every read waits behind that question. */
const ASK_WRITER_AGAIN_MS = SECOND_MS;

function serveLog({ serve, serveCaughtUp, store }: ReaderContext, log: SignedLog): void {
  const public_key = log.checkpoints.keys.signer.publicKey;
  serve(getAuditKey, () => ({ algorithm: 'Ed25519' as const, public_key }));
  serveCaughtUp(listAudit, (query, { workspace }) => store.log.list(workspace, query));
  serveCaughtUp(verifyAudit, ({ expect }, { workspace }) => log.verify(workspace, expect));
  serveCaughtUp(makeCheckpoint, async (_input, { workspace }) => {
    const checkpoint = found(await log.sign(workspace), 'entry in the audit log yet');
    return { mark: markOf(checkpoint), signed_at: new Date(checkpoint.at).toISOString() };
  });
}

/** Keeps the activity log: each call's state, and the hash-chained audit log. */
export const auditService: Service = {
  name: 'audit',
  owns: [RETENTIONS, ERASED_CALLS, UNFINISHED_ERASURES],
  reads: [CONNECTIONS],
  needs: NEEDS,
  migrations: MIGRATIONS,
  pruneRestoredData,
  afterRestore,
  eraseCopies,

  async start(context) {
    const store = await openStore(context.database);
    const log = new SignedLog(store.log, await Checkpoints.open(context));
    // A checkpoint that was written after its workspace's erasure would outlast it.
    const isDeleted = (id: string): boolean => !!context.models.get(ERASURES, DEPLOYMENT, id);
    let signing = Promise.resolve();
    context.beforeErasing.push(() => signing.catch(() => undefined));

    const count = context.settings.recordPartitions;
    const leases = Array.from({ length: count }, (_, index) => `writer ${index}`);
    await whileLeased(context, leases, async (index) => {
      const jobs = [
        await startRecorders(context, store, new Partition(context.database, index, count)),
      ];
      if (index === 0) {
        jobs.push(
          context.poll(SIGN_EVERY_MS, { runOnce: () => (signing = log.signAll(isDeleted)) }),
          context.poll(FINISH_ERASURES_EVERY_MS, { runOnce: () => finishErasures(context) }),
          sweepEachMinute(context, () => applyEveryRetention(context, store)),
        );
      }
      return async () => void (await Promise.all(jobs.map((stop) => stop())));
    });

    // Every read comes after this, so that nobody is shown an older state than they were told of.
    const caughtUp = coalesce(() =>
      hedged(ASK_WRITER_AGAIN_MS, () => context.askPatiently(catchUp, SYSTEM, {})),
    );
    const serveCaughtUp: ServiceContext['serve'] = (operation, handle) =>
      context.serve(operation, async (input, caller) => {
        await caughtUp();
        return handle(input, caller);
      });
    const reader = { ...context, store, caughtUp, serveCaughtUp };
    serveCalls(reader);
    serveActivity(reader);
    serveActivityExports(reader);
    serveConnectionActivity(reader);
    servePastCalls(reader);
    serveTrackRecords(reader);
    serveFlags(reader);
    serveErasure(reader);
    serveLog(reader, log);
    serveLogExports(reader, log);
    serveRetention(context);
  },
};
