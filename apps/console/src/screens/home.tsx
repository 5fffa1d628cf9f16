import { CircleCheck, CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import { useApi } from '../api/hooks';
import { useMe } from '../api/session';
import { Card, LinkButton, Loaded, Page } from '../ui';
import './home.css';

const STEPS = [
  {
    title: 'Connect a tool',
    text: 'Choose a service, and switch on the tools that agents may use.',
    to: '/integrations',
    action: 'Open Integrations',
  },
  {
    title: 'Add an agent',
    text: 'It gets a key of its own, and starts with every change held for a person.',
    to: '/agents',
    action: 'Open Agents',
  },
  {
    title: 'Make a first call',
    text: 'Paste the agent’s snippet into its MCP client, and ask it to change something.',
    to: '/agents',
    action: 'Get the snippet',
  },
  {
    title: 'Approve it',
    text: 'The change waits for you. Toolgate runs it once you say so.',
    to: '/approvals',
    action: 'Open Approvals',
  },
];

function Checklist(): ReactNode {
  const readings = [
    useApi('connections.list', { limit: 1 }),
    useApi('agents.list', { limit: 1 }),
    useApi('activity.list', { limit: 1 }, { refetchInterval: 3000 }),
    useApi('approvals.list', { limit: 1, status: 'approved' }),
  ];
  const unread = readings.find(({ data }) => !data);
  if (unread)
    return (
      <Page title="Get started" narrow>
        <Loaded<unknown> query={unread}>{() => null}</Loaded>
      </Page>
    );

  const done = readings.map(({ data }) => data?.items.length === 1);
  const next = done.indexOf(false);
  if (next === -1) return <Redirect to="/approvals" replace />;
  return (
    <Page title="Get started" description="From no connection to a first approved call." narrow>
      <Card title={`${done.filter(Boolean).length} of ${STEPS.length} steps done`} flush>
        <ol className="steps">
          {STEPS.map(({ title, text, to, action }, index) => (
            <li key={title} className={done[index] ? 'green' : 'neutral'}>
              {done[index] ? (
                <CircleCheck role="img" aria-label="Done" />
              ) : (
                <CircleDashed role="img" aria-label="To do" />
              )}
              <div>
                <strong>{title}</strong>
                <p className="muted">{text}</p>
              </div>
              {!done[index] && (
                <LinkButton to={to} variant={index === next ? 'primary' : 'plain'}>
                  {action}
                </LinkButton>
              )}
            </li>
          ))}
        </ol>
      </Card>
    </Page>
  );
}

/** The checklist until it is done, and from then on the queue. */
export default function Home(): ReactNode {
  return useMe().isAdmin ? <Checklist /> : <Redirect to="/approvals" replace />;
}
