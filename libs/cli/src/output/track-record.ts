import type { TrackRecord } from '@toolgate/contracts/policy';
import { oneLine } from '../terminal';
import { card, indent } from './layout';

/** A card and no table row, since the end of `why` says what is still missing. */
export function describeTrackRecord(record: TrackRecord): string {
  const { agent, tool, state, proposals, why, grant, ended, replay } = record;
  const counts = Object.entries(proposals).map(([outcome, count]) => `${count} ${outcome}`);
  const fields = {
    proposals: counts,
    why,
    granted:
      grant && `by ${grant.by} at ${grant.at}, for up to ${grant.max_per_hour} calls an hour`,
    ended: ended && `at ${ended.at}. ${ended.why}`,
    replay: replay && `${replay.changed} of ${replay.calls} past proposals would have run at once`,
  };
  return `${oneLine(`${agent} with ${tool}: ${state}`)}\n${indent(card(fields))}`;
}
