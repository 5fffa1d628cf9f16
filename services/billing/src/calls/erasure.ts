import type { CallCopies } from '@toolgate/contracts/audit';
import { argumentsKeptSince, type Database, type ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { HAS_NOTE, idIn, type Reservation } from '../ledger/documents';
import { KeptResults } from './kept-results';

function reservationsIn(database: Database): mongo.Collection<Reservation> {
  return database.storedAs('reservations');
}

/** What the call cost stays on the ledger. */
export async function eraseCopies(database: Database, copies: CallCopies): Promise<void> {
  const { workspace, call_id, is_paid } = copies;
  if (!is_paid) return;
  await reservationsIn(database).updateOne(
    { _id: idIn(workspace, call_id) },
    { $unset: { note: true, kept: true } },
  );
  await new KeptResults(database.storedAs('results')).erase(workspace, call_id);
}

/** A note quotes the arguments, so it lasts no longer than they do. The paid result stays. */
export async function eraseOldNotes(context: ServiceContext): Promise<void> {
  const reservations = reservationsIn(context.database);
  for (const workspace of await reservations.distinct('workspace')) {
    const at = { $lt: argumentsKeptSince(context, workspace) };
    await reservations.updateMany({ workspace, at, ...HAS_NOTE }, { $unset: { note: true } });
  }
}
