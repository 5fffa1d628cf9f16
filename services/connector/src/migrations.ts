import type { Migration } from '@toolgate/service';
import { migrateEmailKinds } from './tool/migrate-email-kinds';
import { markUnspacedDocuments } from './upstream/knowledge-base/mark-unspaced';

export const MIGRATIONS: Migration[] = [migrateEmailKinds, markUnspacedDocuments];
