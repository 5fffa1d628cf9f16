import type { Migration } from '@toolgate/service';

export const MIGRATIONS: Migration[] = [
  // Format 2 adds a proposal's key, and the removal that withdrew it. Nothing is rewritten.
  async () => undefined,
];
