import type { Team } from '@toolgate/contracts';
import { Plus, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { mistake } from '../../api/client';
import { change, useAll, type ItemOf } from '../../api/hooks';
import { nameOf } from '../../api/session';
import {
  actionsColumn,
  Card,
  Chip,
  DialogButton,
  Empty,
  QueryTable,
  TextArea,
  TextField,
  Untrusted,
  type Column,
  type Values,
} from '../../ui';

function readNeeds(lines: string[]): Team['needs'] {
  return lines.map((line) => {
    const [, connection, tools] = /^\s*([^:\s]+)\s*:(.*)$/.exec(line) ?? [];
    if (!connection)
      throw mistake(`“${line}” names no connection.`, 'Write it as “crm: list_deals, save_note”.');
    return { connection, tools: tools?.match(/[^,\s]+/g) ?? [] };
  });
}

function TeamButton({ team }: { team?: Team }): ReactNode {
  const save = (values: Values): Promise<Team> =>
    change('teams.install', {
      id: values.text('id'),
      name: values.optional('name'),
      needs: readNeeds(values.lines('needs')),
      paid_tools: team?.paid_tools,
    });
  const needs = team?.needs
    .map(({ connection, tools }) => `${connection}: ${tools.join(', ')}`)
    .join('\n');
  return (
    <DialogButton
      label={team ? 'Edit' : 'Add team'}
      button={team ? { small: true } : { variant: 'primary', icon: Plus }}
      title={team ? 'Edit the team' : 'Add a team'}
      submit="Save team"
      done="Saved"
      onSubmit={save}
    >
      <TextField label="Id" name="id" required readOnly={Boolean(team)} defaultValue={team?.id} />
      <TextField label="Name" name="name" defaultValue={team?.name} />
      <TextArea
        label="Tools that it needs"
        hint="A connection on each line, as in “crm: list_deals, save_note”."
        name="needs"
        code
        defaultValue={needs}
      />
    </DialogButton>
  );
}

const COLUMNS: Column<ItemOf<'teams.list'>>[] = [
  {
    header: 'Team',
    cell: (team) => (
      <>
        <Untrusted text={nameOf(team)} />
        <small>{team.agents.join(', ') || 'No agents'}</small>
        {team.missing.length > 0 && (
          <small>
            Lacks <Untrusted text={team.missing.join(', ')} />
          </small>
        )}
      </>
    ),
  },
  {
    header: 'Status',
    width: '9rem',
    hideOnPhone: true,
    cell: ({ missing }) =>
      missing.length > 0 ? <Chip tone="amber">Needs tools</Chip> : <Chip tone="green">Ready</Chip>,
  },
  actionsColumn('10rem', (team) => (
    <div className="row">
      <TeamButton team={team} />
      <DialogButton
        label="Remove"
        button={{ small: true }}
        title="Remove this team?"
        description="It must have no agents left."
        submit="Remove team"
        danger
        done="Removed"
        onSubmit={() => change('teams.remove', { id: team.id })}
      />
    </div>
  )),
];

export function Teams(): ReactNode {
  return (
    <Card
      title="Teams"
      description="A team’s agents stay off until every tool that it needs is connected."
      actions={<TeamButton />}
      flush
    >
      <QueryTable
        label="Teams"
        query={useAll('teams.list', {})}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={<Empty icon={Users} title="No teams yet" />}
      />
    </Card>
  );
}
