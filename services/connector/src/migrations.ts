import type { Migration } from '@toolgate/service';
import { migrateEmailKinds } from './tool/migrate-email-kinds';

export const MIGRATIONS: Migration[] = [migrateEmailKinds];
