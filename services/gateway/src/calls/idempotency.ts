import type { CallHeader } from '@toolgate/contracts/calls';
import { ToolgateError } from '@toolgate/contracts/errors';
import { HOUR_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import type { Workspace } from '@toolgate/contracts/workspace';
import { digestArguments, firstCome, Schema, sha256, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';

/** A key outlasts by a day even a call that is approved at the last moment and then runs long. */
const KEPT_PAST_LAPSE_MS = 25 * HOUR_MS;

const IDEMPOTENCY_KEY = /^[\x20-\x7e]{1,255}$/;

export function checkKey(key: unknown): string {
  if (typeof key === 'string' && IDEMPOTENCY_KEY.test(key)) return key;
  const why = 'An idempotency key is a string of 1 to 255 ASCII characters.';
  throw new ToolgateError('invalid_request', { why });
}

export interface KeyUse extends Pick<CallHeader, 'person' | 'key_origin'> {
  _id: string;
  workspace: string;
  call_id: string;
  request_digest: string;
  received_at: number;
  expires_at: Date;
}

/** `since` sets an agent's keys apart from those of an earlier agent of its id. */
export function useOf(
  { key, since = 0 }: { key: string; since?: number },
  call: CallHeader,
  argumentsJson: string,
  { approvals }: Workspace,
): KeyUse {
  const { workspace, agent, person, key_origin, tool, received_at } = call;
  const lapseSeconds =
    person === undefined ? approvals.unattended_lapse_seconds : approvals.lapse_seconds;
  return {
    _id: sha256(JSON.stringify([workspace, agent, since, key])),
    workspace,
    call_id: call.id,
    person,
    key_origin,
    // The key salts it, so that arguments cannot be guessed from what is stored here.
    request_digest: sha256(JSON.stringify([key, tool, person, digestArguments(argumentsJson)])),
    received_at,
    expires_at: new Date(received_at + lapseSeconds * SECOND_MS + KEPT_PAST_LAPSE_MS),
  };
}

/** Ties each of an agent's idempotency keys to one call, before that call is published. */
export class IdempotencyKeys {
  /** Answers with the key's first use, which is this one if the key is new. */
  readonly take: (use: KeyUse) => Promise<KeyUse>;

  private constructor(private readonly uses: mongo.Collection<KeyUse>) {
    this.take = firstCome(uses);
  }

  static async open(database: Database): Promise<IdempotencyKeys> {
    const schema = new Schema<KeyUse>({
      _id: String,
      workspace: String,
      call_id: String,
      person: String,
      key_origin: Object,
      request_digest: String,
      received_at: Number,
      expires_at: { type: Date, expires: 0 },
    });
    return new IdempotencyKeys(await database.bulkCollection('idempotency_keys', schema));
  }

  /** Gives the key to a retry, when the first call was never stored. */
  async takeOver(first: KeyUse, retry: KeyUse): Promise<void> {
    await this.uses.replaceOne({ _id: first._id, call_id: first.call_id }, retry);
  }
}
