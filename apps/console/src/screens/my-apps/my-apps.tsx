import type { AppView } from '@toolgate/contracts/policy';
import { MAX_PERSONAL_CONNECTIONS } from '@toolgate/contracts/primitives';
import type { ConnectedApp } from '@toolgate/contracts/workspace';
import { Bot, Link2, Plug, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { change, useAll } from '../../api/hooks';
import { nameOf, useMe } from '../../api/session';
import {
  actionsColumn,
  Button,
  Chip,
  ConfirmButton,
  Empty,
  Loaded,
  Page,
  SmallPrint,
  TableCard,
  timeColumn,
  Untrusted,
  type Column,
} from '../../ui';
import { StateChip, connectionPath } from '../integrations/labels';
import { AddDialog } from '../integrations/setup/connect-dialog';
import { SignInButton, UnlinkButton } from '../integrations/vendor-sign-in';
import { Consents } from './consents';
import { TightenedModes } from './modes';

function MyLink({ id }: { id: string }): ReactNode {
  const me = useMe();
  return (
    <Loaded query={useAll('connections.sign-ins', { id })}>
      {(signIns) => {
        const mine = signIns.find(({ account }) => account === me.id);
        const isLinked = mine?.status === 'active';
        return (
          <div className="row">
            {mine && (
              <span className="muted">
                <Untrusted text={mine.account_name} />
              </span>
            )}
            {mine && (
              <Chip tone={isLinked ? 'green' : 'red'}>{isLinked ? 'Linked' : 'Expired'}</Chip>
            )}
            {isLinked ? (
              <UnlinkButton id={id} />
            ) : (
              <SignInButton id={id} small>
                Link your account
              </SignInButton>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function NameLink({ id, name, host }: Pick<AppView, 'id' | 'name' | 'host'>): ReactNode {
  return (
    <>
      <Link className="row-link" href={connectionPath(id)}>
        <Untrusted text={name} />
      </Link>
      <SmallPrint text={host} />
    </>
  );
}

function Links({ cards }: { cards: AppView[] }): ReactNode {
  const connections = useAll('connections.list', {});
  const takesLinks = ({ id, personal_to, state }: AppView): boolean | undefined =>
    !personal_to &&
    state !== 'not_enabled' &&
    connections.data?.some((each) => each.id === id && each.sign_in === 'each_member');
  const columns: Column<AppView>[] = [
    { header: 'App', width: '40%', cell: (card) => <NameLink {...card} /> },
    { header: 'Your account', alignEnd: true, cell: ({ id }) => <MyLink id={id} /> },
  ];
  return (
    <TableCard
      title="Your accounts"
      description="Agents that act for you use these apps as you."
      query={{ ...connections, data: connections.data && cards.filter(takesLinks) }}
      columns={columns}
      empty={
        <Empty icon={Link2} title="Nothing to link">
          No app here has each member sign in themselves.
        </Empty>
      }
    />
  );
}

function PersonalConnections({ cards }: { cards: AppView[] }): ReactNode {
  const me = useMe();
  const [isAdding, setAdding] = useState(false);
  const mine = cards.filter(({ personal_to }) => personal_to === me.id);
  const columns: Column<AppView>[] = [
    { header: 'Connection', cell: (card) => <NameLink {...card} /> },
    {
      header: 'Status',
      width: '10rem',
      alignEnd: true,
      cell: ({ state }) => <StateChip state={state} />,
    },
  ];
  const add = mine.length < MAX_PERSONAL_CONNECTIONS && (
    <Button small icon={Plus} onClick={() => setAdding(true)}>
      Add a personal connection
    </Button>
  );
  return (
    <TableCard
      title="Personal connections"
      description={`Up to ${MAX_PERSONAL_CONNECTIONS} MCP servers, for only the agents that act for you.`}
      actions={add}
      rows={mine}
      columns={columns}
      empty={<Empty icon={Plug} title="No personal connections" />}
    >
      {isAdding && <AddDialog isPersonal onClose={() => setAdding(false)} />}
    </TableCard>
  );
}

const CLIENT_COLUMNS: Column<ConnectedApp>[] = [
  {
    header: 'Agent',
    cell: (app) => (
      <>
        <Untrusted text={nameOf(app)} /> {!app.enabled && <Chip>Off</Chip>}
        <SmallPrint text={app.redirect_host} />
      </>
    ),
  },
  { header: 'May', hideOnPhone: true, cell: ({ permissions }) => permissions.join(', ') },
  timeColumn('Signed in', ({ connected_at }) => connected_at),
  actionsColumn('8rem', ({ id }) => (
    <ConfirmButton
      label="Disconnect"
      title="Disconnect this agent?"
      description="It stops working at once, until you sign in from it again."
      done="Agent disconnected"
      onSubmit={() => change('connected-apps.revoke', { id })}
    />
  )),
];

export default function MyApps(): ReactNode {
  const clients = useAll('connected-apps.list', {});
  return (
    <Page title="My connected apps" description="What agents can use on your behalf">
      <Loaded query={useAll('apps.list', {})}>
        {(cards) => (
          <>
            <Links cards={cards} />
            <PersonalConnections cards={cards} />
            <Consents />
            <TightenedModes cards={cards} />
            <TableCard
              title="Signed-in agents"
              description="MCP clients that you have let act for you."
              query={clients}
              columns={CLIENT_COLUMNS}
              empty={<Empty icon={Bot} title="No agent is signed in as you" />}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
