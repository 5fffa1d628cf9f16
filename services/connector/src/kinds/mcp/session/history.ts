import { DAY_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { Schema, type Database } from '@toolgate/service';

const KEPT_SECONDS = (90 * DAY_MS) / SECOND_MS;

interface PastSession {
  _id: string;
  workspace: string;
  opened_at: Date;
}

/** Notes that a session is opened, and answers whether one of this id was opened before. */
export type NoteOpening = (workspace: string, id: string) => Promise<boolean>;

/** Who has had a session. It is stored so that a caller hears of a loss after a restart too. */
export async function openHistory(database: Database): Promise<NoteOpening> {
  const schema = new Schema<PastSession>({
    _id: String,
    workspace: String,
    opened_at: { type: Date, index: { expireAfterSeconds: KEPT_SECONDS } },
  });
  const sessions = await database.bulkCollection('sessions', schema);
  return async (workspace, _id) => {
    const opening = { $set: { workspace, opened_at: new Date() } };
    return (await sessions.updateOne({ _id }, opening, { upsert: true })).matchedCount > 0;
  };
}
