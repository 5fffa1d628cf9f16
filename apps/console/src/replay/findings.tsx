import type { Replay } from '@toolgate/contracts/policy';
import { describeUnjudged } from '@toolgate/wording';
import type { ReactNode } from 'react';
import { BASE_PATH } from '../api/client';
import { Untrusted } from '../ui';

type Group = Omit<Replay['unjudged_calls'][number], 'why'> & { outcome: string };

/** A dialog has room for this many. The groups with the most calls come first. */
const MAX_GROUPS = 20;

const WAS = { run: 'Ran', wait: 'Waited', refuse: 'Was refused' };
const WOULD = { run: 'would run', wait: 'would wait', refuse: 'would be refused' };
const UNJUDGED = { not_kept: 'Arguments not kept', private: 'Arguments not yours to see' };

function GroupRow({ agent, tool, outcome, calls, examples }: Group): ReactNode {
  return (
    <li>
      <div className="row spread">
        <strong>{outcome}</strong>
        <span>
          {calls.toLocaleString()} {calls === 1 ? 'call' : 'calls'}
        </span>
      </div>
      <div className="row spread">
        <span>
          {agent} · <Untrusted code text={tool} />
        </span>
        <span className="row">
          {examples.map((id, index) => (
            <a key={id} href={`${BASE_PATH}/activity/${id}`} target="_blank" rel="noreferrer">
              Example {index + 1}
            </a>
          ))}
        </span>
      </div>
    </li>
  );
}

function Groups({ label, groups }: { label: string; groups: Group[] }): ReactNode {
  if (groups.length === 0) return null;
  return (
    <>
      <ul className="prospects" aria-label={label} tabIndex={0}>
        {groups.slice(0, MAX_GROUPS).map((group, index) => (
          <GroupRow key={index} {...group} />
        ))}
      </ul>
      {groups.length > MAX_GROUPS && (
        <p className="hint">The {MAX_GROUPS} largest groups are shown.</p>
      )}
    </>
  );
}

export function ReplayFindings({ replay }: { replay: Replay }): ReactNode {
  const { calls, changed } = replay;
  const changes = replay.changes.map(({ from, to, code, ...group }) => ({
    ...group,
    outcome: `${WAS[from]}, ${WOULD[to]}`.replace(
      'refused',
      code ? `refused (${code})` : 'refused',
    ),
  }));
  const unknown = replay.unjudged_calls.map(({ why, ...group }) => ({
    ...group,
    outcome: UNJUDGED[why],
  }));
  return (
    <>
      <p>
        {changed.toLocaleString()} of {calls.toLocaleString()} past calls would get another verdict.
        {describeUnjudged(replay).map((sentence) => ` ${sentence}`)}
      </p>
      <Groups label="What would change" groups={changes} />
      <Groups label="What could not be judged" groups={unknown} />
    </>
  );
}
