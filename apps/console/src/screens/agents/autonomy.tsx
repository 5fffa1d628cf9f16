import type { TrackRecord } from '@toolgate/contracts/policy';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { change, useAll, useOnce } from '../../api/hooks';
import { useMe, useNames } from '../../api/session';
import { ReplayFindings } from '../../replay/findings';
import {
  ActionButton,
  Card,
  DialogButton,
  Empty,
  exactTime,
  Facts,
  Loaded,
  Notice,
  StatusChip,
  Untrusted,
  type Status,
} from '../../ui';

const STATES: Record<TrackRecord['state'], Status> = {
  granted: ['Runs unattended', 'green'],
  suggested: ['Suggested', 'blue'],
  not_yet: ['Not earned yet', 'neutral'],
  never: ['No grant applies', 'neutral'],
};

function Accept({ track }: { track: TrackRecord }): ReactNode {
  const { agent, tool, why, replay } = track;
  if (!useMe().isOwner) return <span className="hint">An owner can accept this.</span>;
  return (
    <DialogButton
      wide
      label="Review"
      button={{ variant: 'primary', small: true }}
      title={<Untrusted text={`Let ${agent} run ${tool} unattended?`} />}
      description="Every other check stays. It ends by itself if the tool changes, a call is flagged, or the agent departs from its record."
      submit="Accept"
      done="It now runs unattended"
      onSubmit={() => change('agents.autonomy.accept', { id: agent, tool })}
    >
      <p>{why}</p>
      {replay && <ReplayFindings replay={replay} />}
    </DialogButton>
  );
}

function Track({ track }: { track: TrackRecord }): ReactNode {
  const { agent, tool, state, proposals, grant, ended } = track;

  const actions = (
    <>
      <StatusChip status={STATES[state]} />
      {state === 'suggested' && <Accept track={track} />}
      {grant && (
        <ActionButton
          label="End it"
          small
          operation="agents.autonomy.revoke"
          input={{ id: agent, tool }}
          done="Its calls wait again"
        />
      )}
    </>
  );
  const facts = {
    'Approved unchanged': proposals.approved,
    Edited: proposals.edited || undefined,
    Declined: proposals.declined || undefined,
    Lapsed: proposals.lapsed || undefined,
    'Rejected by the tool': proposals.failed || undefined,
    'Flagged as wrong': proposals.flagged || undefined,
    Granted:
      grant && `By ${grant.by}, ${exactTime(grant.at)}, up to ${grant.max_per_hour} calls an hour`,
    'Last grant ended': ended && (
      <>
        {exactTime(ended.at)}. {ended.why}{' '}
        {ended.call_id && <Link href={`/activity/${ended.call_id}`}>Open the call</Link>}
      </>
    ),
    Calls: (
      <Link href={`/activity?${new URLSearchParams({ agent, tool })}`}>See them in Activity</Link>
    ),
  };
  return (
    <Card title={<Untrusted code text={tool} />} description={track.why} actions={actions}>
      <Facts facts={facts} />
    </Card>
  );
}

function UnusedTools({ id, names }: { id: string; names: string[] }): ReactNode {
  if (names.length === 0) return null;
  const takeAway = (
    <DialogButton
      label="Take them away"
      title="Take its unused tools away?"
      description="It keeps the others, and gets a new tool only when you tick it."
      submit="Take away"
      done="Tools taken away"
      onSubmit={() => change('agents.unused.remove', { id, tools: names })}
    />
  );
  return (
    <Card title="Not used for 30 days" actions={takeAway}>
      <Untrusted code text={names.join(', ')} />
    </Card>
  );
}

/** Read once, since each suggestion takes a replay. */
export function Suggestions(): ReactNode {
  const suggestions = useOnce('autonomy.suggestions', {}).data?.items ?? [];
  const agentName = useNames('agents.list');
  return suggestions.map(({ agent, tool, why }) => (
    <Notice
      key={`${agent} ${tool}`}
      tone="blue"
      title={<Untrusted text={`${agentName(agent)} could run ${tool} unattended`} />}
    >
      <p>
        {why} <Link href={`/agents/${agent}?tab=record`}>See its record</Link>
      </p>
    </Notice>
  ));
}

export function Autonomy({ id }: { id: string }): ReactNode {
  const tracks = useAll('agents.autonomy.list', { id });
  const unused = useAll('agents.unused.list', { id });
  return (
    <>
      <Loaded query={tracks}>
        {(all) =>
          all.length > 0 ? (
            all.map((track) => <Track key={track.tool} track={track} />)
          ) : (
            <Empty title="No track record yet">It begins with this agent’s first proposal.</Empty>
          )
        }
      </Loaded>
      <Loaded query={unused}>
        {(tools) => <UnusedTools id={id} names={tools.map(({ name }) => name)} />}
      </Loaded>
    </>
  );
}
