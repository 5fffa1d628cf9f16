import type { AppView } from '@toolgate/contracts/policy';
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Redirect, useParams } from 'wouter';
import { useAll, useApi } from '../../api/hooks';
import { useMe } from '../../api/session';
import { Empty, LinkButton, Loaded, Notice, Page, Tabs, Untrusted } from '../../ui';
import { AppBadge, StateChip } from '../integrations/labels';
import { NextActionButton } from '../integrations/next-action';
import { ActivityTab } from './activity';
import { AskTab } from './ask';
import { GuideTab } from './guide';
import type { ViewedConnection } from './viewed-connection';
import { OverviewTab } from './overview';
import { RemoveCard, SettingsTab } from './settings';
import { ToolsTab } from './tools/tools';

const BACK = { to: '/integrations', label: 'Integrations' };
const WHILE_CONNECTING_MS = 2000;

function NextStep({ card, failure }: { card: AppView; failure?: string }): ReactNode {
  if (!card.next_action) return null;
  return (
    <div className="next-step">
      <Notice
        tone={card.state === 'failed' ? 'red' : 'blue'}
        title="Next step"
        action={<NextActionButton card={card} variant="primary" small />}
      >
        <p>{card.next_action.text}</p>
        {card.state === 'failed' && failure && <Untrusted text={failure} />}
      </Notice>
    </div>
  );
}

function ConnectionTabs({
  card,
  connection,
}: Pick<ViewedConnection, 'card' | 'connection'>): ReactNode {
  const { isAdmin, isOwner } = useMe();
  const isMine = card.personal_to !== undefined;
  const viewed = { card, connection, mayManage: isMine || isAdmin, mayAccept: isMine || isOwner };
  const held = connection.held_tools > 0 && (
    <span className="count" title="Held">
      {connection.held_tools}
    </span>
  );
  return (
    <>
      <NextStep card={card} failure={connection.failure} />
      <Tabs
        label="This connection"
        tabs={[
          { id: 'overview', label: 'Overview', content: <OverviewTab {...viewed} /> },
          { id: 'ask', label: 'Ask', content: <AskTab {...viewed} /> },
          { id: 'tools', label: <>Tools {held}</>, content: <ToolsTab {...viewed} /> },
          { id: 'activity', label: 'Activity', content: <ActivityTab id={card.id} /> },
          {
            id: 'settings',
            label: 'Settings',
            content: <SettingsTab {...viewed} />,
            hidden: !viewed.mayManage,
          },
          { id: 'guide', label: 'Guide', content: <GuideTab app={card.app?.id} /> },
        ]}
      />
    </>
  );
}

function Contents({ card }: { card: AppView }): ReactNode {
  const me = useMe();
  const isOthers = card.personal_to !== undefined && card.personal_to !== me.id;
  const connection = useApi(
    'connections.get',
    { id: card.id },
    { enabled: card.connected && !isOthers },
  );
  if (isOthers) {
    return (
      <>
        <Notice>Only its person can see or change a personal connection. You can remove it.</Notice>
        <RemoveCard card={card} />
      </>
    );
  }
  if (card.connected)
    return (
      <Loaded query={connection}>
        {(view) => <ConnectionTabs card={card} connection={view} />}
      </Loaded>
    );
  return (
    <>
      <NextStep card={card} />
      <GuideTab app={card.app?.id} />
    </>
  );
}

export default function ConnectionScreen(): ReactNode {
  const { id } = useParams();
  const cards = useAll('apps.list', {});
  const card = cards.data?.find((each) => each.id === id);
  const isConnecting = card?.next_action?.action === 'wait';
  useAll('apps.list', {}, { enabled: isConnecting, refetchInterval: WHILE_CONNECTING_MS });

  if (id === 'monid') return <Redirect to="/monid" replace />;
  if (!card) {
    return (
      <Page title="Integration" back={BACK}>
        <Loaded query={cards}>
          {() => (
            <Empty
              icon={Unplug}
              title="There is no such integration"
              action={<LinkButton to={BACK.to}>See all integrations</LinkButton>}
            >
              It may have been removed.
            </Empty>
          )}
        </Loaded>
      </Page>
    );
  }
  return (
    <Page
      title={card.name}
      back={BACK}
      description={card.app?.purpose}
      status={
        <>
          <StateChip state={card.state} />
          <AppBadge badge={card.badge} />
        </>
      }
    >
      {/* The key has everything read again once it has connected. */}
      <Contents key={String(isConnecting)} card={card} />
    </Page>
  );
}
