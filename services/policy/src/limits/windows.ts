import { SlidingWindows, type SlidingWindow } from '@toolgate/durable';
import { Schema, type Database } from '@toolgate/service';

export async function openWindows(database: Database): Promise<SlidingWindows> {
  const schema = new Schema<SlidingWindow>({
    _id: String,
    workspace: { type: String, index: true },
    ends_at: { type: Date, expires: 3600 },
  });
  return new SlidingWindows(await database.bulkCollection('windows', schema));
}
