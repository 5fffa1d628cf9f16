import type { Migration } from '@toolgate/service';
import { migrateEmailKinds } from './tool/migrate-email-kinds';
import { migrateUnspacedDocuments } from './upstream/knowledge-base/migrate-unspaced';

export const MIGRATIONS: Migration[] = [migrateEmailKinds, migrateUnspacedDocuments];
