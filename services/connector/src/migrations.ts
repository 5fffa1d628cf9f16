import { CONNECTIONS } from '@toolgate/contracts/connector';
import { renameJsonKeys, type Migration } from '@toolgate/service';
import { migrateEmailKinds } from './tool/migrate-email-kinds';
import { migrateUnspacedDocuments } from './upstream/knowledge-base/migrate-unspaced';

export const MIGRATIONS: Migration[] = [
  migrateEmailKinds,
  migrateUnspacedDocuments,
  renameJsonKeys('records', { lane: 'worker_group' }, { _id: new RegExp(`^${CONNECTIONS.name}/`) }),
];
