import { RESTORE_FACT, type Restore } from '@toolgate/service';
import { workspaceService } from '@toolgate/workspace';
import type { mongo } from 'mongoose';
import { SERVICES } from '../services';
import { factsOf } from './place';

/** What the services are told of a restore, and what a later run of it needs to know. */
export interface Progress extends Restore {
  /** The database still holds the replaced data, of which some is yet to be set aside. */
  is_setting_aside?: boolean;
  /** The data came from a backup and nothing newer, so it does not know what was revoked. */
  lacks_revocations?: boolean;
}

/** Of the last restore, unless Toolgate has started since. */
export async function readProgress(db: mongo.Db): Promise<Progress | undefined> {
  return (await factsOf(db, workspaceService.name).findOne({ _id: RESTORE_FACT }))?.value;
}

/** Writes it for every service in one transaction. */
export async function saveProgress(db: mongo.Db, value: Progress): Promise<void> {
  await db.client.withSession((session) =>
    session.withTransaction(async () => {
      for (const { name } of SERVICES) {
        const facts = factsOf(db, name);
        await facts.replaceOne({ _id: RESTORE_FACT }, { value }, { upsert: true, session });
      }
    }),
  );
}
