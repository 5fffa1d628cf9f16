import type { CallCopies } from '@toolgate/contracts/audit';
import type { Database } from '@toolgate/service';
import { argumentsId, type Proposal, type StoredArguments } from './proposal';

/** Fields that reveal something of the arguments. An unsalted digest lets them be guessed. */
const REVEALING_FIELDS = [
  'answer.reason',
  'proposed.amount',
  'proposed.digest',
  'edited.amount',
  'edited.digest',
];

/** `retry_key` is such a digest too. It outlasts an erasure, since a retry may still come. */
export const EXPIRING_FIELDS = [...REVEALING_FIELDS, 'retry_key'];

export function bothArgumentsIds(proposal: Pick<Proposal, '_id'>): string[] {
  return [argumentsId(proposal, 'proposed'), argumentsId(proposal, 'edited')];
}

export async function eraseCopies(database: Database, copies: CallCopies): Promise<void> {
  const { workspace, approval_id: _id } = copies;
  if (_id === undefined) return;
  const texts = { _id: { $in: bothArgumentsIds({ _id }) }, workspace };
  await database.storedAs<StoredArguments>('arguments').deleteMany(texts);
  await database
    .storedAs<Proposal>('proposals')
    .updateOne({ _id, workspace }, [{ $unset: REVEALING_FIELDS }]);
}
