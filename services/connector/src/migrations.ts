import { CONNECTIONS } from '@toolgate/contracts/connector';
import { renameJsonKeys, type Migration } from '@toolgate/service';
import { migrateUnspacedDocuments } from './kinds/knowledge-base/migrate-unspaced';
import { migrateEmailKinds } from './tool/migrate-email-kinds';

export const MIGRATIONS: Migration[] = [
  migrateEmailKinds,
  migrateUnspacedDocuments,
  renameJsonKeys('records', { lane: 'worker_group' }, { _id: new RegExp(`^${CONNECTIONS.name}/`) }),
];
