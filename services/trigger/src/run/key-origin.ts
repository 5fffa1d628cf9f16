import type { RecordTable } from '@toolgate/bus';
import type { KeyOrigin } from '@toolgate/contracts/primitives';
import { FORMER_PEOPLE, REMOVED_SUFFIX, removedAt, runsKeyOf } from '@toolgate/contracts/workspace';
import {
  attributionOf,
  type Attribution,
  type StoredTrigger,
  type StoredWorkflow,
} from '../settings/records';

interface Origin {
  workspace: string;
  person: string | undefined;
  workflow: StoredWorkflow | undefined;
  trigger?: StoredTrigger;
  /** The person who starts it by hand. */
  starter?: string;
}

function attributionsIn({ workflow, trigger }: Origin): Attribution[] {
  const switches = [workflow, trigger].map((each) => each && attributionOf(each));
  const attributions = [...switches, trigger?.saved, trigger?.secret_chosen];
  return attributions.filter((each) => each !== undefined).filter(({ by }) => by.kind !== 'file');
}

/** A run needs the same consent as a key made by those who wrote its steps or can start it. */
export function keyOriginOfRun(records: RecordTable, origin: Origin): KeyOrigin | undefined {
  const { workspace, person, starter } = origin;
  const nameOf = ({ by: { id }, at }: Attribution): string =>
    Date.parse(at) > removedAt(records, FORMER_PEOPLE, workspace, id) ? id : id + REMOVED_SUFFIX;
  const people = new Set(attributionsIn(origin).map(nameOf));
  if (starter !== undefined) people.add(starter);
  if (people.size === 0) return undefined;

  const others = [...people].filter((id) => id !== person).sort();
  const makers = others.length > 0 ? others : [...people];
  return { key: runsKeyOf(makers), made_by: makers.join() };
}
