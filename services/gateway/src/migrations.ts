import { renameFields, type Migration } from '@toolgate/service';

export const MIGRATIONS: Migration[] = [
  // Format 2 adds the first answers to requests with an idempotency key. Nothing is rewritten.
  async () => undefined,
  renameFields('idempotency_keys', { custody: 'key_origin' }),
];
