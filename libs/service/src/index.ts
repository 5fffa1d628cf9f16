export { agentOffProblem, assertAgentIsOn } from './agent-switch';
export { causeOf } from './cause';
export { connectDatabase, isDuplicateKey, Schema, type Database } from './database';
export type { BusClientSettings } from './bus-client-settings';
export { toCsv } from './csv';
export { digestArguments, sha256 } from './digest';
export { answerProbe, listen } from './http';
export { whileLeased } from './lease';
export {
  applyFileRecords,
  lastApplied,
  takeDifferences,
  type FileDifference,
} from './records/apply-file';
export type { Change, Note, RecordReader } from './records/change';
export { toBulkWrite, type RecordStore, type StoredRecord } from './records/record-store';
export { rehearse } from './records/rehearse';
export { recordOfId, type ReadSetting } from './records/versions';
export { Sealer, serviceKeyOf } from './sealer';
export type { Metrics } from './telemetry/metrics';
export type { Cleanup, Service, ServiceContext } from './service';
export { Environment, natsCredsOf, readSettings, StartError, type Settings } from './settings';
export { runService, startServices, type Running } from './start';
export { perRecord } from './per-record';
export { descriptionOf } from './tool-description';
export { waitAtMost } from './wait-at-most';
export { firstCome } from './first-come';
export { parseJsonText } from './json-body';
export { KEY_FACT } from './master-key';
export {
  FORMAT_FACT,
  formatNeededBy,
  formatOf,
  migrate,
  type Migration,
} from './upkeep/migrations';
export { RESTORE_FACT, type Restore } from './upkeep/recovery';
export {
  openStoredData,
  type CarryOver,
  type Restoration,
  type StoredData,
} from './upkeep/restoration';
export { argumentsKeptSince, sweepEachMinute } from './upkeep/retention';
export { hasUnspaced, UNSPACED, wordsInRun } from './unspaced-text';
