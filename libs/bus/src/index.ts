export { batchWhileBusy, coalesce } from './batching';
export { cutIntoChunks, isTooLargeToInline, type Bodies, type Body } from './bodies';
export { Bus, type BusOptions } from './bus';
export type { CallItem } from './call-codec';
export { wasTurnedDown, type StoredMessage } from './call-stream';
export type { Cancellations } from './cancellations';
export type { Drain } from './durable-reader';
export { hedged } from './hedge';
export { lowestIdAt, newId, randomHex, timeOfId } from './ids';
export type { ReadModels } from './read-models';
export { RecordTable, type Changed } from './record-table';
export { isOutage, NobodyListeningError, patienceOf, problemOf, type Answer } from './requests';
export { snapshotOf, type Commit, type RecordChange } from './state';
export type { Stop, StreamHead } from './streams';
export {
  enableSpans,
  startApprovedRun,
  startProcessing,
  startToolCall,
  startTrace,
  traceIdOf,
  type CallSpan,
  type Sampling,
} from './trace';
export { permissionsFor, type BusUse, type Permissions } from './permissions';
export { InFlight } from './in-flight';
