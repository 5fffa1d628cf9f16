import { renameFields, type Migration } from '@toolgate/service';

export const MIGRATIONS: Migration[] = [
  // Format 2 keeps the input of an event that started nothing, and lets a run's input be erased.
  // Nothing is rewritten.
  async () => undefined,
  renameFields('runs', { custody: 'key_origin' }),
];
