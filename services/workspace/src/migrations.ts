import type { Migration } from '@toolgate/service';

export const MIGRATIONS: Migration[] = [
  // Format 2 adds resets, former keys, last stops and optional account fields. Nothing is rewritten.
  async () => undefined,
];
