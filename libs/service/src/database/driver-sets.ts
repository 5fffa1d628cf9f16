import type { mongo } from 'mongoose';

const COMMANDS_TO_RENEW = 32;

interface DriverState {
  activeSessions: Set<unknown>;
  activeCursors: Set<unknown>;
}

/**
 * The driver (7.10) lists its open sessions and cursors in two private sets. Once old, those keep
 * each closed one and its replies until a full collection, as `ShortLivedMap` explains. Copies are
 * young again. If the driver renames the sets, this only stops helping.
 */
export function keepDriverSetsYoung(client: mongo.MongoClient): void {
  const state = (client as unknown as { s: DriverState }).s;
  let commands = 0;
  client.on('connectionCheckedIn', () => {
    commands += 1;
    if (commands % COMMANDS_TO_RENEW !== 0) return;
    state.activeSessions = new Set(state.activeSessions);
    state.activeCursors = new Set(state.activeCursors);
  });
}
