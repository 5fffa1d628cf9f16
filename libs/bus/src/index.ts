export { batchWhileBusy, coalesce } from './concurrency/batching';
export { isTooLargeToInline, type Bodies, type Body, type JsonText } from './bodies/bodies';
export { Bus } from './bus';
export type { CallItem } from './calls/call-codec';
export { wasTurnedDown, type Decider, type StoredMessage } from './calls/call-stream';
export type { Cancellations } from './calls/cancellations';
export { hedged } from './concurrency/hedge';
export { lowestIdAt, newId, randomHex, timeOfId } from './ids';
export { ReadModels } from './settings/read-models';
export type { SettingsFollower } from './settings/settings-follower';
export { RecordTable, type Changed } from './settings/record-table';
export {
  isOutage,
  NobodyListeningError,
  patienceOf,
  problemOf,
  type Answer,
} from './requests/requests';
export { snapshotOf, type Commit, type RecordChange } from './settings/state';
export type { Stop } from './connection';
export {
  enableSpans,
  startApprovedRun,
  startProcessing,
  startToolCall,
  startTrace,
  traceIdOf,
  type Sampling,
} from './calls/trace';
export { permissionsFor, type BusUse, type Permissions } from './permissions';
export { ShortLivedMap } from './concurrency/short-lived-map';
