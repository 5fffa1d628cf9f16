import type { CallCopies } from '@toolgate/contracts/audit';
import { problem } from '@toolgate/contracts/errors';
import { argumentsKeptSince, type Database, type ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { Run } from './run';

export const HAS_INPUT = { input_json: { $exists: true } };

const runsIn = (database: Database): mongo.Collection<Run> => database.storedAs('runs');

/** Leaves open runs alone, since their later steps are built from the input. */
export async function eraseInputs(
  runs: mongo.Collection<Run>,
  which: mongo.Filter<Run>,
): Promise<void> {
  const due = { ended_at: { $exists: true }, ...which, ...HAS_INPUT };
  // Only the error of a step whose arguments could not be built may quote the input.
  const error = problem('invalid_arguments');
  await runs.updateMany({ ...due, 'error.code': error.code }, { $set: { error } });
  await runs.updateMany(due, { $unset: { input_json: true } });
}

/** A step's arguments come from its run's input, so that goes with the call. */
export async function eraseCopies(database: Database, copies: CallCopies): Promise<void> {
  if (copies.run_id === undefined) return;
  const runs = runsIn(database);
  const run = { _id: copies.run_id, workspace: copies.workspace };
  await runs.updateOne(run, { $set: { is_erased: true } });
  await eraseInputs(runs, run);
}

export async function eraseOldInputs(context: ServiceContext): Promise<void> {
  const runs = runsIn(context.database);
  for (const workspace of await runs.distinct('workspace')) {
    const ended_at = { $lt: argumentsKeptSince(context, workspace) };
    await eraseInputs(runs, { workspace, ended_at });
  }
}
