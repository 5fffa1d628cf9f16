import type { AppView, PersonalMode } from '@toolgate/contracts/policy';
import { Plus, ShieldCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { change, useAll } from '../../api/hooks';
import {
  ActionButton,
  actionsColumn,
  DialogButton,
  Empty,
  Loaded,
  Select,
  TableCard,
  Untrusted,
  type Column,
  type Values,
} from '../../ui';
import { MODES, TIGHTER_MODES } from '../connection/tools/words';

function ToolChoice({ apps }: { apps: AppView[] }): ReactNode {
  const [id, choose] = useState(apps[0]?.id ?? '');
  return (
    <>
      <Select
        label="App"
        options={apps.map((app) => [app.id, app.name])}
        value={id}
        onChange={({ target }) => choose(target.value)}
      />
      <Loaded query={useAll('connections.tools.list', { id, state: 'on' })}>
        {(tools) => (
          <Select
            label="Tool"
            name="tool"
            required
            options={tools.map(({ name, upstream_name }) => [name, upstream_name])}
          />
        )}
      </Loaded>
      <Select label="For you" name="mode" options={TIGHTER_MODES} />
    </>
  );
}

export function TightenedModes({ cards }: { cards: AppView[] }): ReactNode {
  const apps = cards.filter(
    ({ state, personal_to }) => !personal_to && (state === 'read_only' || state === 'read_write'),
  );
  const tighten = (values: Values): Promise<unknown> =>
    change('modes.set', {
      tool: values.text('tool'),
      mode: values.text('mode') as PersonalMode['mode'],
    });
  const columns: Column<PersonalMode>[] = [
    { header: 'Tool', cell: ({ tool }) => <Untrusted code text={tool} /> },
    { header: 'For you', width: '8rem', cell: ({ mode }) => MODES[mode] },
    actionsColumn('5.5rem', ({ tool }) => (
      <ActionButton
        label="Reset"
        small
        operation="modes.clear"
        input={{ tool }}
        done="The workspace’s mode applies again"
      />
    )),
  ];
  const add = apps.length > 0 && (
    <DialogButton
      label="Tighten a tool"
      button={{ small: true, icon: Plus }}
      description="It applies only to calls made for you."
      submit="Tighten"
      done="Tool tightened"
      onSubmit={tighten}
    >
      <ToolChoice apps={apps} />
    </DialogButton>
  );
  return (
    <TableCard
      title="Tightened tools"
      description="Be stricter than the workspace for calls made on your behalf."
      actions={add}
      query={useAll('modes.list', {})}
      columns={columns}
      rowKey={({ tool }) => tool}
      empty={<Empty icon={ShieldCheck} title="The workspace’s modes apply to you" />}
    />
  );
}
