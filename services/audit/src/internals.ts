// For the benchmarks in load-tests, which fill and query the store. The product does not import it.
export { callRecordId, firstIdAt, type CallRecord } from './calls/call-record';
export { layOut } from './calls/call-store';
export { CallTally } from './calls/daily-calls';
export { Checkpoints } from './chain/checkpoints';
export { SignedLog } from './chain/signed-log';
export { openStore, type Store } from './store';
