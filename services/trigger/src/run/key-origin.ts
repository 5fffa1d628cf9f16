import type { RecordTable } from '@toolgate/bus';
import type { KeyOrigin } from '@toolgate/contracts/common';
import { FORMER_PEOPLE, REMOVED_SUFFIX, removedAt, runsKeyOf } from '@toolgate/contracts/workspace';
import { handOf, type Hand, type StoredTrigger, type StoredWorkflow } from '../settings/records';

interface Origin {
  workspace: string;
  person: string | undefined;
  workflow: StoredWorkflow | undefined;
  trigger?: StoredTrigger;
  /** The person who starts it by hand. */
  starter?: string;
}

function handsIn({ workflow, trigger }: Origin): Hand[] {
  const switches = [workflow, trigger].map((each) => each && handOf(each));
  const hands = [...switches, trigger?.saved, trigger?.secret_chosen];
  return hands.filter((hand): hand is Hand => hand !== undefined && hand.by.kind !== 'file');
}

/** Whoever wrote a run's steps or can set it off steers the agent, as the maker of a key could. */
export function keyOriginOfRun(records: RecordTable, origin: Origin): KeyOrigin | undefined {
  const { workspace, person, starter } = origin;
  const nameOf = ({ by: { id }, at }: Hand): string =>
    Date.parse(at) > removedAt(records, FORMER_PEOPLE, workspace, id) ? id : id + REMOVED_SUFFIX;
  const people = new Set(handsIn(origin).map(nameOf));
  if (starter !== undefined) people.add(starter);
  if (people.size === 0) return undefined;

  const others = [...people].filter((id) => id !== person).sort();
  const makers = others.length > 0 ? others : [...people];
  return { key: runsKeyOf(makers), made_by: makers.join() };
}
