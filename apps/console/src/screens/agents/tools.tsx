import { useQuery } from '@tanstack/react-query';
import type { Agent } from '@toolgate/contracts/workspace';
import { Wrench } from 'lucide-react';
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { change, readAll, useAction, useAll, type ItemOf, type Reading } from '../../api/hooks';
import { updateSetting, useTicks, withTick } from '../../api/update-setting';
import { useMe } from '../../api/session';
import {
  Badge,
  Card,
  Checkbox,
  Empty,
  SearchField,
  Switch,
  TableCard,
  Untrusted,
  type Column,
} from '../../ui';

type Sent = ItemOf<'agents.tools'>;
type Row = Pick<Sent, 'name' | 'permission'> & Partial<Sent>;

const SOURCES: Record<Sent['via'], string> = {
  core: 'Toolgate’s own',
  workspace: 'Open to every agent',
  agent: 'Given to this agent',
  team: 'Needed by its team',
};

async function readToolsThatAreOn(): Promise<Row[]> {
  const connections = await readAll('connections.list', {});
  const shared = connections.filter(({ personal_to }) => personal_to === undefined);
  const lists = await Promise.all(
    shared.map(({ id }) => readAll('connections.tools.list', { id })),
  );
  return lists.flat().filter(({ state }) => state === 'on');
}

/** The tools that the agent is offered and, while an admin is choosing, those that it could be. */
function useRows(id: string, isChoosing: boolean, search: string): Reading<Row[]> {
  const sent = useAll('agents.tools', { id });
  const on = useQuery({
    queryKey: ['tools that are on'],
    queryFn: readToolsThatAreOn,
    enabled: isChoosing,
  });
  const data = useMemo(() => {
    const all = [...((isChoosing && on.data) || []), ...(sent.data ?? [])];
    const rows = [...new Map(all.map((row) => [row.name, row])).values()];
    return (
      sent.data &&
      rows.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()))
    );
  }, [sent.data, on.data, isChoosing, search]);
  return {
    data,
    error: sent.error ?? on.error,
    refetch: () => [sent.refetch(), isChoosing && on.refetch()],
  };
}

export function SentTools({ agent }: { agent: Agent }): ReactNode {
  const { id } = agent;
  const { isAdmin } = useMe();
  const [search, setSearch] = useState('');
  const update = useAction('agents.update');
  const isChoosing = isAdmin && agent.scoped;
  const rows = useRows(id, isChoosing, useDeferredValue(search));
  const ticks = useTicks<string>((tick) =>
    updateSetting('agents.get', { id }, ({ value, version }) =>
      change('agents.update', { id, tools: withTick(value.tools, tick) }, { ifMatch: version }),
    ),
  );
  const ticked = new Set(ticks.shown(agent.tools));

  const tick: Column<Row> = {
    header: 'Ticked',
    hideHeader: true,
    width: '3rem',
    cell: ({ name, via }) =>
      via !== 'core' && (
        <Checkbox
          label={name}
          hideLabel
          checked={ticked.has(name)}
          onChange={({ target }) => ticks.tick(name, target.checked)}
        />
      ),
  };
  const columns: Column<Row>[] = [
    { header: 'Tool', cell: ({ name }) => <Untrusted code text={name} /> },
    {
      header: 'Comes from',
      width: '12rem',
      hideOnPhone: true,
      cell: ({ via }) => <span className="muted">{via ? SOURCES[via] : 'Not sent'}</span>,
    },
    {
      header: 'Does',
      width: '6.5rem',
      alignEnd: true,
      cell: ({ permission }) => (
        <Badge tone={permission === 'read' ? 'neutral' : 'amber'}>{permission}</Badge>
      ),
    },
  ];
  return (
    <>
      <Card>
        <Switch
          label="Scope"
          hint="When on, only the tools that are ticked below reach this agent."
          checked={agent.scoped}
          disabled={!isAdmin}
          onChange={(scoped) => update.mutate({ id, scoped })}
        />
      </Card>
      <TableCard
        title="What this agent is sent"
        actions={<SearchField label="Search tools" value={search} onChange={setSearch} />}
        label="Tools"
        query={rows}
        columns={isChoosing ? [tick, ...columns] : columns}
        rowKey={({ name }) => name}
        empty={<Empty icon={Wrench} title="No tools found" />}
      />
    </>
  );
}
