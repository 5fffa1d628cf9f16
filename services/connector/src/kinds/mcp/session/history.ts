import { DAY_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';

const KEPT_SECONDS = (90 * DAY_MS) / SECOND_MS;

interface PastSession {
  _id: string;
  workspace: string;
  opened_at: Date;
}

/** Who has had a session. It is stored so that a caller hears of a loss after a restart too. */
export class SessionHistory {
  private constructor(private readonly sessions: mongo.Collection<PastSession>) {}

  static async open(database: Database): Promise<SessionHistory> {
    const schema = new Schema<PastSession>({
      _id: String,
      workspace: String,
      opened_at: { type: Date, index: { expireAfterSeconds: KEPT_SECONDS } },
    });
    return new SessionHistory(await database.bulkCollection('sessions', schema));
  }

  /** Answers whether a session of this id was opened before. */
  async noteOpening(workspace: string, id: string): Promise<boolean> {
    const { matchedCount } = await this.sessions.updateOne(
      { _id: id },
      { $set: { workspace, opened_at: new Date() } },
      { upsert: true },
    );
    return matchedCount > 0;
  }
}
