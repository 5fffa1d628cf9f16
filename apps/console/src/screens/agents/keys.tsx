import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { BASE_URL } from '../../api/client';
import { change, useAll, type ItemOf } from '../../api/hooks';
import {
  actionsColumn,
  Card,
  ConfirmButton,
  CopyField,
  Dialog,
  DialogButton,
  Empty,
  RelativeTime,
  Select,
  ShownOnce,
  TableCard,
  type Column,
  type Option,
  type Send,
  type Values,
} from '../../ui';

const DAY_SECONDS = 86_400;
const LIFETIMES: Option[] = [
  ['', 'Never'],
  ['30', 'In 30 days'],
  ['90', 'In 90 days'],
  ['365', 'In a year'],
];
const OTHER_KEYS: Option[] = [
  ['', 'Keep working'],
  [`${DAY_SECONDS}`, 'End in a day'],
  ['0', 'End now'],
];

function Snippet({ secret = '<the agent’s key>' }: { secret?: string }): ReactNode {
  const toolgate = {
    type: 'http',
    url: `${BASE_URL}/mcp`,
    headers: { Authorization: `Bearer ${secret}` },
  };
  return (
    <CopyField label="MCP settings" value={JSON.stringify({ mcpServers: { toolgate } }, null, 2)} />
  );
}

export function NewKeyDialog({ secret, onClose }: { secret: string; onClose(): void }): ReactNode {
  return (
    <Dialog title="The agent’s key" wide onClose={onClose}>
      <ShownOnce label="Key" value={secret} />
      <p>To connect the agent, paste this into its MCP client’s settings.</p>
      <Snippet secret={secret} />
    </Dialog>
  );
}

export function Keys({ id }: { id: string }): ReactNode {
  const [secret, setSecret] = useState<string>();

  async function issue(values: Values, send: Send): Promise<void> {
    const days = values.number('days');
    const grace_seconds = values.number('grace');
    const expires_at = days
      ? new Date(Date.now() + days * DAY_SECONDS * 1000).toISOString()
      : undefined;
    const key = await (grace_seconds === undefined
      ? send('agents.keys.create', { id, expires_at })
      : send('agents.keys.rotate', { id, expires_at, grace_seconds }));
    setSecret(key.secret);
  }

  const columns: Column<ItemOf<'agents.keys.list'>>[] = [
    {
      header: 'Key',
      cell: (key) => (
        <>
          <code>{key.id}</code>
          <small>
            Made <RelativeTime time={key.created_at} />
          </small>
        </>
      ),
    },
    {
      header: 'Expires',
      width: '28%',
      cell: ({ expires_at }) => (expires_at ? <RelativeTime time={expires_at} /> : 'Never'),
    },
    actionsColumn('6.5rem', (key) => (
      <ConfirmButton
        label="Revoke"
        title="Revoke this key?"
        description="Whatever uses it is refused at once."
        submit="Revoke key"
        done="Key revoked"
        onSubmit={() => change('agents.keys.revoke', { id, key_id: key.id })}
      />
    )),
  ];
  const add = (
    <DialogButton label="New key" title="Make a key" submit="Make key" onSubmit={issue}>
      <Select label="It expires" name="days" options={LIFETIMES} />
      <Select label="The agent’s other keys" name="grace" options={OTHER_KEYS} />
    </DialogButton>
  );
  return (
    <>
      <TableCard
        title="Keys"
        description="A key is shown only when it is made."
        actions={add}
        query={useAll('agents.keys.list', { id })}
        columns={columns}
        empty={<Empty icon={KeyRound} title="It has no key" />}
      />
      <Card
        title="Connect it"
        description="Paste this into the MCP client’s settings, with one of its keys."
      >
        <Snippet />
      </Card>
      {secret && <NewKeyDialog secret={secret} onClose={() => setSecret(undefined)} />}
    </>
  );
}
