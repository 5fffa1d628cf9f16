export { agentOffProblem, assertAgentIsOn } from './read-models/agent-switch';
export { causeOf } from './lifecycle/cause';
export { connectDatabase, Schema, SELF_CONTAINED_APP, type Database } from './database/database';
export type { BusClientSettings } from './environment/bus-clients';
export { digestArguments, sha256 } from './crypto/digest';
export { answerProbe, listen } from './lifecycle/listen';
export { whileLeased } from './lease';
export { applyFileRecords, lastApplied, takeDifferences } from './records/apply-file';
export type { Change, Note, RecordReader } from './records/change';
export { toBulkWrite, type RecordStore, type StoredRecord } from './records/record-store';
export { rehearse } from './records/rehearse';
export { recordOfId } from './records/versions';
export { Sealer, serviceKeyOf } from './crypto/sealer';
export type { Metrics } from './telemetry/metrics';
export { kindsReadBy, type Cleanup, type Service, type ServiceContext } from './service';
export {
  Environment,
  natsCredsOf,
  readSettings,
  StartError,
  type Settings,
} from './environment/settings';
export { runService, startServices, type Running } from './lifecycle/start';
export { perRecord } from './read-models/per-record';
export { definitionOf, descriptionOf } from './read-models/tool-description';
export { waitAtMost } from './lifecycle/wait-at-most';
export { firstCome } from './database/first-come';
export { KEY_FACT } from './crypto/master-key';
export type { RestorePruner, Migration, Restoration, Restore, StoredData } from './upkeep/hooks';
export { collectionsOf, type Needs } from './needs';
export {
  FORMAT_FACT,
  formatNeededBy,
  formatOf,
  migrate,
  renameFields,
  renameJsonKeys,
  updateEach,
} from './upkeep/migrations';
export { RESTORE_FACT } from './upkeep/recovery';
export { openStoredData } from './upkeep/restoration';
export { argumentsKeptSince, sweepEachMinute } from './upkeep/retention';
