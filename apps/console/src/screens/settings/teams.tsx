import type { Team } from '@toolgate/contracts/workspace';
import { Plus, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { formError } from '../../api/client';
import { change, CREATE_ONLY, useAll, type ItemOf } from '../../api/hooks';
import { nameOf } from '../../api/session';
import {
  actionsColumn,
  Chip,
  ConfirmButton,
  DialogButton,
  EditButton,
  Empty,
  IdField,
  TableCard,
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
      throw formError(
        `“${line}” names no connection.`,
        'Write it as “crm: list_deals, save_note”.',
      );
    return { connection, tools: tools?.match(/[^,\s]+/g) ?? [] };
  });
}

const teamIn = (values: Values): Team => ({
  id: values.text('id'),
  name: values.optional('name'),
  needs: readNeeds(values.lines('needs')),
});

function TeamFields({ team }: { team?: Team }): ReactNode {
  const needs = team?.needs
    .map(({ connection, tools }) => `${connection}: ${tools.join(', ')}`)
    .join('\n');
  return (
    <>
      <IdField id={team?.id} />
      <TextField label="Name" name="name" defaultValue={team?.name} />
      <TextArea
        label="Tools that it needs"
        hint="A connection on each line, as in “crm: list_deals, save_note”."
        name="needs"
        code
        defaultValue={needs}
      />
    </>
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
      <EditButton
        label="Edit"
        title="Edit the team"
        read="teams.get"
        write="teams.install"
        target={{ id: team.id }}
        fieldsIn={teamIn}
        submit="Save team"
        done="Saved"
      >
        {(saved) => <TeamFields team={saved} />}
      </EditButton>
      <ConfirmButton
        label="Remove"
        title="Remove this team?"
        description="It must have no agents left."
        submit="Remove team"
        done="Removed"
        onSubmit={() => change('teams.remove', { id: team.id })}
      />
    </div>
  )),
];

export function Teams(): ReactNode {
  const add = (
    <DialogButton
      label="Add team"
      button={{ variant: 'primary', icon: Plus }}
      title="Add a team"
      submit="Save team"
      done="Saved"
      onSubmit={(values, send) => send('teams.install', teamIn(values), CREATE_ONLY)}
    >
      <TeamFields />
    </DialogButton>
  );
  return (
    <TableCard
      title="Teams"
      description="A team’s agents stay off until every tool that it needs is connected."
      actions={add}
      query={useAll('teams.list', {})}
      columns={COLUMNS}
      empty={<Empty icon={Users} title="No teams yet" />}
    />
  );
}
