import { DAY_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { APP_IDLE_DAYS } from '@toolgate/contracts/workspace';
import { Schema, sha256, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { errors, type Adapter, type AdapterFactory, type AdapterPayload } from 'oidc-provider';
import type { AppAccounts } from './app-account';

/** Anybody can register, so a client that nobody has connected does not stay. */
const UNUSED_CLIENT_MS = DAY_MS;
const USED_CLIENT_MS = 12 * APP_IDLE_DAYS * DAY_MS;

/** A token is its own id, so ids are stored as hashes, and never inside the payload. */
interface Stored {
  _id: string;
  json: string;
  workspace?: string;
  grant?: string;
  /** In seconds, as the library counts. */
  consumed?: number;
  expires_at: Date;
}

const storedId = (model: string, id: string): string => `${model} ${sha256(id)}`;

/** Stores nothing. Toolgate's own session says who is signed in, so the library's is not needed. */
const NO_STORAGE: Adapter = {
  upsert: async () => undefined,
  find: async () => undefined,
  findByUid: async () => undefined,
  findByUserCode: async () => undefined,
  consume: async () => undefined,
  destroy: async () => undefined,
  revokeByGrantId: async () => undefined,
};

function adapterFor(model: string, items: mongo.Collection<Stored>, apps: AppAccounts): Adapter {
  async function find(id: string): Promise<AdapterPayload | undefined> {
    const item = await items.findOne({ _id: storedId(model, id), expires_at: { $gt: new Date() } });
    if (item === null) return undefined;
    const payload = JSON.parse(item.json) as AdapterPayload;
    return model === 'Client' ? payload : { ...payload, jti: id, consumed: item.consumed };
  }

  async function keepClient(clientId: string): Promise<void> {
    const expires_at = new Date(Date.now() + USED_CLIENT_MS);
    await items.updateOne({ _id: storedId('Client', clientId) }, { $set: { expires_at } });
  }

  return {
    ...NO_STORAGE,
    find,

    async upsert(id, { jti, client_secret, ...payload }, seconds) {
      const { accountId, clientId, grantId } = payload;
      const expires_at = new Date(Date.now() + (seconds ? seconds * SECOND_MS : UNUSED_CLIENT_MS));
      const json = JSON.stringify({
        ...payload,
        client_secret: client_secret && sha256(client_secret),
      });
      const item = { json, workspace: accountId?.split('/')[0], grant: grantId, expires_at };
      await items.updateOne({ _id: storedId(model, id) }, { $set: item }, { upsert: true });
      if (model !== 'AccessToken') return;
      await keepClient(clientId as string);
      await apps.addToken(accountId as string, id, expires_at);
    },

    /** Of two replicas that are shown the same code or refresh token at once, one wins. */
    async consume(id) {
      const { modifiedCount } = await items.updateOne(
        { _id: storedId(model, id), consumed: { $exists: false } },
        { $set: { consumed: Math.floor(Date.now() / SECOND_MS) } },
      );
      if (modifiedCount === 0) throw new errors.InvalidGrant('already used');
    },

    async destroy(id) {
      const accountId = model === 'Grant' ? (await find(id))?.accountId : undefined;
      if (accountId !== undefined) await apps.disconnect(accountId);
      await items.deleteOne({ _id: storedId(model, id) });
    },

    async revokeByGrantId(grant) {
      await items.deleteMany({ grant });
    },
  };
}

/** The authorization server's clients, grants and tokens, shared by every gateway. */
export async function openStore(database: Database, apps: AppAccounts): Promise<AdapterFactory> {
  const schema = new Schema<Stored>({
    _id: String,
    json: String,
    workspace: String,
    grant: String,
    consumed: Number,
    expires_at: Date,
  });
  schema.index({ expires_at: 1 }, { expireAfterSeconds: 0 }).index({ grant: 1 }, { sparse: true });
  const items = await database.bulkCollection('oauth', schema);
  return (model) => (model === 'Session' ? NO_STORAGE : adapterFor(model, items, apps));
}
