import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { useAll } from '../../api/hooks';
import { optionOf, useMe } from '../../api/session';
import { CALL_STATUSES, Page, Select, TextField, useQueryValue } from '../../ui';
import { CallsTable } from './calls';
import { ExportButtons } from './export';
import './activity.css';

const STATUSES = Object.entries(CALL_STATUSES).map(([id, [name]]) => ({ id, name }));

function Choice(props: {
  label: string;
  name: string;
  items?: { id: string; name?: string }[];
}): ReactNode {
  const [value, set] = useQueryValue(props.name);
  const options = (props.items ?? []).map(optionOf);
  return (
    <Select
      label={props.label}
      options={[['', 'Any'], ...options]}
      value={value}
      onChange={({ target }) => set(target.value)}
    />
  );
}

function Day({ label, name }: { label: string; name: string }): ReactNode {
  const [value, set] = useQueryValue(name);
  return (
    <TextField
      label={label}
      type="date"
      defaultValue={value}
      onChange={({ target }) => set(target.value)}
    />
  );
}

/** The start of a day where the reader is. */
function startOf(day: string | null, daysLater = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return start.toJSON() ?? undefined;
}

export default function Activity(): ReactNode {
  const { isAdmin } = useMe();
  const [query] = useSearchParams();
  const named = ['agent', 'person', 'connection', 'tool', 'status'].map((name) => [
    name,
    query.get(name) ?? undefined,
  ]);
  const filter = {
    ...Object.fromEntries(named),
    since: startOf(query.get('from')),
    until: startOf(query.get('to'), 1),
  };
  const people = useAll('people.list', {}).data;
  return (
    <Page
      title="Activity"
      description={isAdmin ? 'Every call, newest first.' : 'The calls made for you, newest first.'}
      actions={<ExportButtons of="activity" filter={filter} />}
    >
      <div className="filters" role="search">
        <Choice label="Status" name="status" items={STATUSES} />
        <Choice label="Agent" name="agent" items={useAll('agents.list', {}).data} />
        {isAdmin && <Choice label="Person" name="person" items={people} />}
        <Choice label="Connection" name="connection" items={useAll('connections.list', {}).data} />
        {query.has('tool') && <Choice label="Tool" name="tool" />}
        <Day label="From" name="from" />
        <Day label="To" name="to" />
      </div>
      <CallsTable filter={filter} />
    </Page>
  );
}
