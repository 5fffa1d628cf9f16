import type { Approval } from '@toolgate/contracts/approval';
import type { ReactNode } from 'react';
import { useNames } from '../../api/session';
import {
  Avatar,
  CallStatusChip,
  Disclosure,
  exactTime,
  Facts,
  RelativeTime,
  StatusChip,
  Untrusted,
  UntrustedJson,
  type Status,
} from '../../ui';
import { Answering } from './answer';
import { AmountText, Arguments } from './arguments';
import { describeCost } from './cost';
import './approvals.css';

const STATUSES: Record<Approval['status'], Status> = {
  pending: ['Awaiting approval', 'amber'],
  approved: ['Approved', 'green'],
  declined: ['Declined', 'neutral'],
  lapsed: ['Lapsed', 'neutral'],
  withdrawn: ['Withdrawn', 'neutral'],
};

export function ApprovalChip({ approval }: { approval: Approval }): ReactNode {
  return <StatusChip status={STATUSES[approval.status]} />;
}

function Outcome({ approval }: { approval: Approval }): ReactNode {
  const personName = useNames('people.list');
  const { status, answered_by: by, answered_at, reason, call_status, edited_arguments } = approval;
  const who = personName(by ?? '');
  const words = {
    pending: '',
    approved: `${who} approved it${edited_arguments ? ' with an edit' : ''}`,
    declined: `${who} declined it`,
    lapsed: 'Nothing ran. It lapsed',
    withdrawn: 'Nothing ran. It was withdrawn',
  }[status];
  return (
    <footer className="row" role="status">
      <p className="muted">
        <Untrusted text={words} /> {answered_at && <RelativeTime time={answered_at} />}
        {reason && <Untrusted text={`: “${reason}”`} />}
      </p>
      {status === 'approved' && <CallStatusChip status={call_status ?? 'running'} />}
    </footer>
  );
}

function TechnicalDetails({ approval }: { approval: Approval }): ReactNode {
  const facts = {
    Connection: approval.connection,
    Permission: approval.permission,
    Risks: approval.risks.join(', '),
    Approvers: approval.approvers?.join(', '),
    Call: <code>{approval.call_id}</code>,
    Proposed: exactTime(approval.created_at),
    Deadline: exactTime(approval.expires_at),
  };
  return (
    <Disclosure summary="Technical details">
      <Facts facts={facts} />
      {approval.arguments && (
        <UntrustedJson label="Arguments as proposed" value={approval.arguments} />
      )}
    </Disclosure>
  );
}

/** The one card, in the queue, behind a notification's link and in a host app's chat. */
export function ApprovalCard({ approval }: { approval: Approval }): ReactNode {
  const agentName = useNames('agents.list')(approval.agent);
  const personName = useNames('people.list');
  const { tool, person, amount, cost, account } = approval;
  const facts = {
    'Why it waits': <Untrusted text={approval.why} />,
    'Runs as': account && <Untrusted text={account} />,
    Price: cost && describeCost(cost),
  };
  return (
    <article className="card approval" tabIndex={-1}>
      <div className="row approval-head">
        <Avatar name={agentName} />
        <div>
          <h2>
            <Untrusted text={`${agentName} wants to run ${tool}`} />
          </h2>
          <p className="hint">
            AI agent · <Untrusted text={person ? `for ${personName(person)}` : 'unattended'} /> ·{' '}
            <RelativeTime time={approval.created_at} />
          </p>
        </div>
        <ApprovalChip approval={approval} />
      </div>
      <p>
        <Untrusted text={approval.summary} />
      </p>
      {amount && <AmountText amount={amount} />}
      <Arguments label="What is sent" values={approval.edited_arguments ?? approval.arguments} />
      <Facts facts={facts} />
      <TechnicalDetails approval={approval} />
      {approval.status === 'pending' ? (
        <Answering approval={approval} />
      ) : (
        <Outcome approval={approval} />
      )}
    </article>
  );
}
