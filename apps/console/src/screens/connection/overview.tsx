import type { SignInView } from '@toolgate/contracts/connector';
import { UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll } from '../../api/hooks';
import { useMe, useNames } from '../../api/session';
import {
  actionsColumn,
  Card,
  Chip,
  Empty,
  Facts,
  RelativeTime,
  Stat,
  TableCard,
  timeColumn,
  Untrusted,
  type Column,
} from '../../ui';
import { SIGN_IN_MODES } from '../integrations/setup/fields';
import { UnlinkButton } from '../integrations/vendor-sign-in';
import { Documents } from './documents';
import { MetaPanel } from './meta-panel';
import type { ViewedConnection } from './viewed-connection';
import { ReachPanel } from './reach-panel';

const META_APPS = ['meta_ads', 'pipeboard'];

function Accounts({ connection: { id, sign_in }, mayManage }: ViewedConnection): ReactNode {
  const me = useMe();
  const personName = useNames('people.list');
  const isShared = sign_in === 'shared';
  const columns: Column<SignInView>[] = [
    {
      header: 'Account',
      cell: ({ account, account_name }) => (
        <>
          <Untrusted text={account_name} />
          <small>{isShared ? 'Shared' : <Untrusted text={personName(account)} />}</small>
        </>
      ),
    },
    {
      header: 'Status',
      width: '7rem',
      cell: ({ status }) =>
        status === 'active' ? <Chip tone="green">Linked</Chip> : <Chip tone="red">Expired</Chip>,
    },
    timeColumn('Since', ({ linked_at }) => linked_at),
    actionsColumn(
      '6rem',
      ({ account }) =>
        (mayManage || account === me.id) && (
          <UnlinkButton id={id} person={isShared ? undefined : account} />
        ),
    ),
  ];
  return (
    <TableCard
      title="Linked accounts"
      query={useAll('connections.sign-ins', { id })}
      columns={columns}
      rowKey={({ account }) => account}
      empty={<Empty icon={UserRound} title="Nobody has signed in yet" />}
    />
  );
}

export function OverviewTab(viewed: ViewedConnection): ReactNode {
  const { card, connection, mayManage } = viewed;
  const { id, kind, sign_in, held_tools, paused_until } = connection;
  return (
    <>
      <div className="columns stats">
        <Stat
          label="Calls today"
          value={card.calls.today.toLocaleString()}
          hint="Since midnight UTC"
        />
        <Stat
          label="Calls in 7 days"
          value={card.calls.last_7_days.toLocaleString()}
          hint="Today included"
        />
        <Stat
          label="Tools"
          value={connection.tools.toLocaleString()}
          hint={held_tools > 0 ? `${held_tools} held for review` : 'None held'}
        />
      </div>
      <Card title="About">
        <Facts
          facts={{
            Id: <code>{id}</code>,
            Server: <Untrusted text={connection.host} />,
            'Run by': card.badge !== 'not_verified' && card.app?.run_by,
            'Sign-in': sign_in && !card.personal_to && SIGN_IN_MODES[sign_in],
            'Used by': card.personal_to && 'Only the agents that act for you',
            'Needed by': card.teams.join(', '),
            'Pause ends': connection.status === 'paused' && paused_until && (
              <RelativeTime time={paused_until} />
            ),
          }}
        />
      </Card>
      {sign_in && <Accounts {...viewed} />}
      {kind === 'knowledge_base' && <Documents id={id} />}
      {mayManage && <ReachPanel id={id} kind={kind} />}
      {META_APPS.includes(connection.app ?? '') && mayManage && <MetaPanel id={id} />}
    </>
  );
}
