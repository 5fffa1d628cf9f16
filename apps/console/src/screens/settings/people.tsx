import type { Role } from '@toolgate/contracts/primitives';
import type { Invitation, Person } from '@toolgate/contracts/workspace';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { change, useAll, type ItemOf } from '../../api/hooks';
import { nameOf, useMe } from '../../api/session';
import {
  actionsColumn,
  Chip,
  ConfirmButton,
  Dialog,
  DialogButton,
  EditButton,
  exactTime,
  Select,
  ShownOnce,
  TableCard,
  TextField,
  Untrusted,
  type Column,
  type Option,
  type Send,
  type Values,
} from '../../ui';

type Account = ItemOf<'people.accounts'>;

const ROLES: Option[] = [
  ['member', 'Member'],
  ['admin', 'Admin'],
  ['owner', 'Owner'],
];

const WHAT_A_RESET_ENDS =
  'their vendor sign-ins, personal connections, connected apps and consents, and they are told';

function PersonFields({ person }: { person?: Person }): ReactNode {
  return (
    <>
      <TextField
        label="E-mail"
        name="email"
        type="email"
        required={!person}
        hint={person && `Changing somebody else’s ends ${WHAT_A_RESET_ENDS}.`}
        defaultValue={person?.email}
      />
      <TextField label="Name" name="name" defaultValue={person?.name} />
      {useMe().isOwner && (
        <Select
          label="Role"
          hint="Admins manage tools, agents and members. Owners also manage roles and sign-in."
          name="role"
          options={ROLES}
          defaultValue={person?.role}
        />
      )}
    </>
  );
}

const readPerson = (values: Values): Partial<Person> => ({
  email: values.optional('email'),
  name: values.optional('name'),
  ...(values.data.has('role') && { role: values.text('role') as Role }),
});

function Access({ account }: { account?: Account }): ReactNode {
  if (account?.has_signed_in) return <Chip tone="green">Active</Chip>;
  return account?.invited_until ? <Chip tone="amber">Invited</Chip> : <Chip>Not invited</Chip>;
}

function Invite(props: {
  person: Person;
  account?: Account;
  onInvited(invitation: Invitation): void;
}): ReactNode {
  const { person, account, onInvited } = props;
  const hasAccess = account?.has_signed_in || account?.has_token;
  const label = account?.has_signed_in ? 'Reset' : 'Invite';
  return (
    <DialogButton
      label={label}
      button={{ small: true }}
      title={`${label} ${nameOf(person)}?`}
      description={
        hasAccess
          ? `This signs them out. It ends their password, ${WHAT_A_RESET_ENDS}.`
          : 'Any earlier link of theirs stops working.'
      }
      submit={label}
      danger={hasAccess}
      onSubmit={async (_, send) => onInvited(await send('people.invite', { id: person.id }))}
    />
  );
}

function InvitationDialog(props: { invitation: Invitation; onClose(): void }): ReactNode {
  const { url, expires_at, next_step } = props.invitation;
  const description = url
    ? `Pass it on to them alone. It works once, until ${exactTime(expires_at as string)}.`
    : next_step;
  return (
    <Dialog title="Their way in" description={description} onClose={props.onClose}>
      {url && <ShownOnce label="Link" value={url} />}
    </Dialog>
  );
}

function Changes({ person }: { person: Person }): ReactNode {
  const { id } = person;
  return (
    <>
      <EditButton
        label="Edit"
        title={`Edit ${nameOf(person)}`}
        done="Saved"
        read="people.get"
        write="people.update"
        target={{ id }}
        fieldsIn={readPerson}
      >
        {(saved) => <PersonFields person={saved} />}
      </EditButton>
      <ConfirmButton
        label="Remove"
        title={`Remove ${nameOf(person)}?`}
        description="They are signed out, and agents can no longer act for them."
        submit="Remove person"
        done="Removed"
        onSubmit={() => change('people.remove', { id })}
      />
    </>
  );
}

export function People(): ReactNode {
  const { id: me, isOwner } = useMe();
  const people = useAll('people.list', {});
  const accounts = new Map(
    useAll('people.accounts', {}).data?.map((account) => [account.id, account]),
  );
  const [invitation, setInvitation] = useState<Invitation>();

  async function add(values: Values, send: Send): Promise<void> {
    setInvitation((await send('people.create', readPerson(values))).link);
  }

  function actionsFor(person: Person): ReactNode {
    if (!isOwner && person.role !== 'member') return null;
    const account = accounts.get(person.id);
    const mayInvite = person.id !== me && (isOwner || !account?.has_signed_in);
    return (
      <div className="row">
        {mayInvite && <Invite person={person} account={account} onInvited={setInvitation} />}
        <Changes person={person} />
      </div>
    );
  }

  const columns: Column<Person>[] = [
    {
      header: 'Person',
      cell: (person) => (
        <>
          <Untrusted text={nameOf(person)} />
          <small>{[person.role, person.email].filter(Boolean).join(' · ')}</small>
        </>
      ),
    },
    {
      header: 'Sign-in',
      width: '8rem',
      hideOnPhone: true,
      cell: ({ id }) => <Access account={accounts.get(id)} />,
    },
    actionsColumn('38%', actionsFor),
  ];
  const addButton = (
    <DialogButton
      label="Invite a person"
      button={{ variant: 'primary', icon: Plus }}
      submit="Invite"
      onSubmit={add}
    >
      <PersonFields />
    </DialogButton>
  );
  return (
    <>
      <TableCard
        title="People"
        description="Who can sign in, and whom agents can act for."
        actions={addButton}
        query={people}
        columns={columns}
      />
      {invitation && (
        <InvitationDialog invitation={invitation} onClose={() => setInvitation(undefined)} />
      )}
    </>
  );
}
