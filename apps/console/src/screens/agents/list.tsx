import type { Agent } from '@toolgate/contracts/workspace';
import { Bot, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useAll } from '../../api/hooks';
import { nameOf, useMe, useNames } from '../../api/session';
import {
  DialogButton,
  Empty,
  Page,
  TableCard,
  TextField,
  Untrusted,
  type Column,
  type Send,
  type Values,
} from '../../ui';
import { Suggestions } from './autonomy';
import { AgentChip, AgentFields, levelWords } from './fields';
import { NewKeyDialog } from './keys';

export default function Agents(): ReactNode {
  const { isAdmin } = useMe();
  const personName = useNames('people.list');
  const [key, setKey] = useState<string>();

  async function add(values: Values, send: Send): Promise<void> {
    const created = await send('agents.create', {
      id: values.text('id'),
      name: values.optional('name'),
      level: values.number('level'),
      acts_for: values.all('acts_for'),
    });
    setKey(created.key.secret);
  }

  const columns: Column<Agent>[] = [
    {
      header: 'Agent',
      cell: (agent) => (
        <Link className="row-link" href={`/agents/${agent.id}`}>
          <Untrusted text={nameOf(agent)} />
          {agent.name && <small>{agent.id}</small>}
        </Link>
      ),
    },
    {
      header: 'Level',
      hideOnPhone: true,
      cell: ({ level }) => (
        <>
          Level {level}
          <small>{levelWords(level)}</small>
        </>
      ),
    },
    {
      header: 'Acts for',
      hideOnPhone: true,
      cell: ({ acts_for: ids }) =>
        ids.length > 2
          ? `${ids.length} people`
          : ids.map(personName).join(', ') || <span className="muted">Unattended</span>,
    },
    {
      header: 'Status',
      width: '6rem',
      alignEnd: true,
      cell: (agent) => <AgentChip agent={agent} />,
    },
  ];
  const addButton = (
    <DialogButton
      label="Add agent"
      button={{ variant: 'primary', icon: Plus }}
      title="Add an agent"
      onSubmit={add}
    >
      <TextField
        label="Id"
        hint="Letters, digits, “-” and “_”. It cannot be changed."
        name="id"
        required
      />
      <AgentFields />
    </DialogButton>
  );
  const empty = (
    <Empty icon={Bot} title="No agents yet">
      Each agent has its own key, level and tools.
    </Empty>
  );
  return (
    <Page
      title="Agents"
      description="Who may call this workspace’s tools, and how far each is trusted."
      actions={isAdmin && addButton}
    >
      {isAdmin && <Suggestions />}
      <TableCard label="Agents" query={useAll('agents.list', {})} columns={columns} empty={empty} />
      {key && <NewKeyDialog secret={key} onClose={() => setKey(undefined)} />}
    </Page>
  );
}
