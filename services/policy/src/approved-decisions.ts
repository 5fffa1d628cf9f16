import type { CallHeader, Decision } from '@toolgate/contracts/calls';
import { problem } from '@toolgate/contracts/errors';
import { Schema, type Database } from '@toolgate/service';
import type { Model } from 'mongoose';

/** Far past an approved call's deadline, after which nothing is sent anyway. */
const KEPT_SECONDS = 7 * 24 * 3600;

interface Stored {
  _id: string;
  workspace: string;
  json: string;
  at: Date;
}

/** A refusal's text may quote the arguments, and only the activity log's copy of it can be erased. */
export function withoutText(decision: Decision): Decision {
  if (decision.verdict !== 'refuse') return decision;
  return { ...decision, error: problem(decision.error.code) };
}

/**
 * Approval asks again until it hears a decision, so an approved call may be requested many times.
 * Storing the first decision keeps a call that was refused once from running later.
 */
export class ApprovedDecisions {
  private constructor(private readonly decisions: Model<Stored>) {}

  static async open(database: Database): Promise<ApprovedDecisions> {
    const schema = new Schema<Stored>({
      _id: String,
      workspace: { type: String, index: true },
      json: String,
      at: { type: Date, expires: KEPT_SECONDS },
    });
    return new ApprovedDecisions(await database.collection('approved_decisions', schema));
  }

  async find({ id }: CallHeader): Promise<Decision | undefined> {
    const stored = await this.decisions.findById(id).lean();
    return stored ? (JSON.parse(stored.json) as Decision) : undefined;
  }

  /** Answers with the decision that stands, which is an earlier one if there was one. */
  async settle({ id, workspace }: CallHeader, decision: Decision): Promise<Decision> {
    const first = { workspace, json: JSON.stringify(withoutText(decision)), at: new Date() };
    const earlier = await this.decisions
      .findByIdAndUpdate(id, { $setOnInsert: first }, { upsert: true, returnDocument: 'before' })
      .lean();
    return earlier ? (JSON.parse(earlier.json) as Decision) : decision;
  }
}
