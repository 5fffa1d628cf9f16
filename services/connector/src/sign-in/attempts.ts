import { SIGN_IN_MINUTES } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import { Schema, sha256, type Database, type Sealer } from '@toolgate/service';
import type { Model } from 'mongoose';
import type { OAuthGrant } from './grants';

/** A sign-in that somebody has begun. */
export interface Attempt extends Pick<OAuthGrant, 'server' | 'registered'> {
  workspace: string;
  connection: string;
  person: string;
  account: string;
  /** The person's last reset when it began. A later one voids it. */
  reset?: string;
  /** Told to whoever opens the link. */
  purpose: string;
  terms: string;
  verifier: string;
  url: string;
}

/** The ticket, the state and the browser's cookie are kept only as hashes. */
interface Stored {
  _id: string;
  workspace: string;
  ticket?: string;
  state: string;
  browser?: string;
  sealed: string;
  expires_at: Date;
}

const stillOpen = (): { expires_at: { $gt: Date } } => ({ expires_at: { $gt: new Date() } });

/** Each step is one conditional write, so a link or a `state` works once across replicas. */
export class Attempts {
  private constructor(
    private readonly stored: Model<Stored>,
    private readonly sealer: Sealer,
  ) {}

  static async open(database: Database, sealer: Sealer): Promise<Attempts> {
    const schema = new Schema<Stored>({
      _id: String,
      workspace: String,
      ticket: { type: String, index: true },
      state: { type: String, index: true },
      browser: String,
      sealed: String,
      expires_at: { type: Date, index: { expireAfterSeconds: 0 } },
    });
    return new Attempts(await database.collection('sign_in_attempts', schema), sealer);
  }

  /** It takes the place of the person's last attempt on this connection. */
  async begin(
    attempt: Attempt,
    { ticket, state }: { ticket: string; state: string },
  ): Promise<Date> {
    const { workspace, connection, person } = attempt;
    const _id = `attempt ${workspace}/${connection}/${person}`;
    const expires_at = new Date(Date.now() + SIGN_IN_MINUTES * MINUTE_MS);
    const hashes = { ticket: sha256(ticket), state: sha256(state) };
    const stored = { workspace, ...hashes, sealed: this.sealer.seal(attempt, _id), expires_at };
    await this.stored.replaceOne({ _id }, stored, { upsert: true });
    return expires_at;
  }

  async peek(ticket: string): Promise<Attempt> {
    return this.opened(await this.stored.findOne({ ticket: sha256(ticket), ...stillOpen() }));
  }

  async bindTo(browser: string, ticket: string): Promise<Attempt> {
    const binding = { $set: { browser: sha256(browser) }, $unset: { ticket: '' } };
    return this.opened(
      await this.stored.findOneAndUpdate({ ticket: sha256(ticket), ...stillOpen() }, binding),
    );
  }

  async take(state: string, browser: string): Promise<Attempt> {
    const bound = { state: sha256(state), browser: sha256(browser), ...stillOpen() };
    return this.opened(await this.stored.findOneAndDelete(bound));
  }

  private opened(stored: Stored | null): Attempt {
    if (stored) return this.sealer.open<Attempt>(stored.sealed, stored._id);
    throw new ToolgateError('not_found', {
      why: 'This sign-in was already used, has run out, or was begun in another browser.',
      next_step: 'Begin again, and keep to one browser.',
    });
  }
}
