import type { Approval } from '@toolgate/contracts/approval';
import { hasEnded, type Call } from '@toolgate/contracts/calls';
import type { Problem } from '@toolgate/contracts/errors';
import { isJsonObject, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { Explanation, Replay, TrackRecord } from '@toolgate/contracts/policy';
import { describeUnjudged } from '@toolgate/wording';
import { oneLine } from '../terminal';
import { card, indent, table } from './layout';

const paragraphs = (...parts: unknown[]): string => parts.filter(Boolean).join('\n\n');

export function describeProblem({ code, why, next_step, retry_after_seconds }: Problem): string {
  const retry = retry_after_seconds === undefined ? '' : ` Retry in ${retry_after_seconds} s.`;
  return `${oneLine(`${why} (${code})`)}\nNext step: ${oneLine(next_step)}${retry}`;
}

export function describeApproval(approval: Approval): string {
  const { id, status, summary, why, agent, person, tool, permission, risks, expires_at } = approval;
  const { answered_by, reason, call_status, arguments: args, edited_arguments } = approval;
  const fields = {
    ...{ summary, why, agent, for: person, tool, permission, risks },
    expires_at: status === 'pending' ? expires_at : undefined,
    ...{ answered_by, reason, call_status, arguments: args, edited_arguments },
  };
  return `${id} (${status})\n${indent(card(fields))}`;
}

function resultText(result: JsonObject): string {
  const { content } = result;
  if (!Array.isArray(content) || content.length === 0) return stringifyExact(result, 2);
  const texts = content.map((part) => {
    const isText = isJsonObject(part) && part.type === 'text' && typeof part.text === 'string';
    return isText ? (part.text as string) : stringifyExact(part, 2);
  });
  return texts.join('\n').replaceAll('\r\n', '\n').trimEnd();
}

export function describeCall({ result, error, source, ...call }: Call): string {
  const from = oneLine(source?.connection ?? 'the tool');
  return paragraphs(
    card(call),
    // The margin keeps a tool's text from posing as Toolgate's.
    result && `Data from ${from}:\n${indent(resultText(result), '│ ')}`,
    error && describeProblem(error),
    !hasEnded(call.status) &&
      `It has not ended. Follow it: toolgate calls get ${call.id} --wait 25`,
  );
}

export function describeExplanation({ verdict, checks, cost, error }: Explanation): string {
  const reasons = checks.filter(({ outcome }) => outcome === 'wait').map(({ why }) => why);
  return paragraphs(
    table(checks, ['check', 'outcome', 'setting']),
    card({ verdict, ...cost, why: reasons.join(' ') || undefined }),
    error && describeProblem(error),
  );
}

export function describeReplay(replay: Replay): string {
  const { calls, changed, changes, unjudged, unjudged_calls } = replay;
  const rows = changes.map(({ examples: [example], ...row }) => ({ ...row, example }));
  return paragraphs(
    `${changed} of ${calls} past calls would get another verdict. Nothing was changed.`,
    changed > 0 && table(rows, ['agent', 'tool', 'from', 'to', 'code', 'calls', 'example']),
    unjudged > 0 && describeUnjudged(replay).join('\n'),
    unjudged > 0 && table(unjudged_calls, ['agent', 'tool', 'why', 'calls']),
    replay.is_cut_short && 'Some rows are left out. The totals are whole.',
  );
}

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
