import { renameFields, type Migration } from '@toolgate/service';

export const MIGRATIONS: Migration[] = [
  // In format 2, a reservation's note may have been erased. Nothing is rewritten.
  async () => undefined,
  renameFields('reservations', { custody: 'key_origin' }),
];
