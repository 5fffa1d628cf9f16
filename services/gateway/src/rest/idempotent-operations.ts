import { setTimeout as sleep } from 'node:timers/promises';
import { NobodyListeningError, patienceOf, problemOf, randomHex, type Answer } from '@toolgate/bus';
import { ToolgateError, type ErrorCode } from '@toolgate/contracts/errors';
import { sortKeys, stringifyExact } from '@toolgate/contracts/json';
import type { Operation } from '@toolgate/contracts/operation';
import { DAY_MS, SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import { firstCome, Schema, Sealer, type ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';

const KEPT_MS = DAY_MS;
const LOOK_AGAIN_MS = 50;

/** Added to an operation's timeout, for a gateway to store the answer. */
const STORING_MS = 5 * SECOND_MS;

/** After one of these, the service may have done the work all the same. */
const MAY_HAVE_RUN: ErrorCode[] = ['unavailable', 'internal'];

interface FirstRequest {
  _id: string;
  workspace: string;
  /** Tells the request that took the key from its duplicates. */
  attempt: string;
  request_digest: string;
  /** If no answer is stored by then, the first request's gateway is presumed dead. */
  answer_by: number;
  sealed_answer?: string;
  expires_at: Date;
}

interface KeyedRequest {
  key: string;
  caller: Caller;
  operation: Operation;
  input: unknown;
}

function usedOtherwise(): ToolgateError {
  return new ToolgateError('idempotency_conflict', {
    why: 'A different request was already sent with this idempotency key. This one changed nothing.',
    next_step: 'Check what the first one did. If this one is wanted too, send it with a new key.',
  });
}

function neverAnswered(): ToolgateError {
  return new ToolgateError('outcome_unknown', {
    why: 'This request was sent before, and Toolgate cannot tell whether it took effect.',
    next_step: 'Check whether it did. If not, send it with a new idempotency key.',
  });
}

/** Runs an operation once for each idempotency key of a caller, and gives repeats its answer. */
export class IdempotentOperations {
  private readonly take: (request: FirstRequest) => Promise<FirstRequest>;

  private constructor(
    private readonly requests: mongo.Collection<FirstRequest>,
    private readonly sealer: Sealer,
  ) {
    this.take = firstCome(requests);
  }

  static async open({ database, openSealer }: ServiceContext): Promise<IdempotentOperations> {
    const schema = new Schema<FirstRequest>({
      _id: String,
      workspace: String,
      attempt: String,
      request_digest: String,
      answer_by: Number,
      sealed_answer: String,
      expires_at: { type: Date, expires: 0 },
    });
    // Each row holds the answer to the first request with its key.
    const requests = await database.bulkCollection('first_answers', schema);
    return new IdempotentOperations(requests, await openSealer());
  }

  async once(
    { key, caller, operation, input }: KeyedRequest,
    run: () => Promise<Answer<string>>,
  ): Promise<Answer<string>> {
    const scope = [caller.workspace, caller.kind, caller.id, caller.since ?? 0, key];
    const _id = this.sealer.digest(['id', scope]);
    const request_digest = this.sealer.digest([
      _id,
      operation.name,
      stringifyExact(sortKeys(input)),
    ]);
    // An answer may show a key. It opens only with the idempotency key, which is not stored.
    const sealer = new Sealer(this.sealer.digest(['answer', scope]), 'gateway');

    for (const attempt = randomHex(16); ; await sleep(LOOK_AGAIN_MS)) {
      const now = Date.now();
      const first =
        (await this.requests.findOne({ _id })) ??
        (await this.take({
          _id,
          workspace: caller.workspace,
          attempt,
          request_digest,
          answer_by: now + patienceOf(operation) + STORING_MS,
          expires_at: new Date(now + KEPT_MS),
        }));
      if (first.attempt === attempt) return this.runFirst(_id, sealer, run);
      if (first.request_digest !== request_digest) throw usedOtherwise();
      if (first.sealed_answer !== undefined) return sealer.open(first.sealed_answer, _id);
      if (now > first.answer_by) throw neverAnswered();
    }
  }

  private async runFirst(
    _id: string,
    sealer: Sealer,
    run: () => Promise<Answer<string>>,
  ): Promise<Answer<string>> {
    const answer = await run().catch(async (error: unknown) => {
      const mayHaveRun =
        !(error instanceof NobodyListeningError) && MAY_HAVE_RUN.includes(problemOf(error).code);
      // A refusal frees the key, so that the request can be corrected and sent again.
      if (mayHaveRun) await this.requests.updateOne({ _id }, { $set: { answer_by: 0 } });
      else await this.requests.deleteOne({ _id });
      throw error;
    });
    await this.requests.updateOne({ _id }, { $set: { sealed_answer: sealer.seal(answer, _id) } });
    return answer;
  }
}
