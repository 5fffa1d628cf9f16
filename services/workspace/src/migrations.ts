import type { Migration } from '@toolgate/service';

export const MIGRATIONS: Migration[] = [
  // Format 2 adds resets, former keys, and optional fields of an account. Nothing is rewritten.
  async () => undefined,
];
