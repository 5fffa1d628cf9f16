import type { Output } from '@toolgate/client';
import type { Person, Role } from '@toolgate/contracts';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { change, useAction, useAll, type ItemOf } from '../../api/hooks';
import { nameOf, useMe } from '../../api/session';
import {
  actionsColumn,
  Button,
  Card,
  Chip,
  Dialog,
  DialogButton,
  exactTime,
  QueryTable,
  Select,
  ShownOnce,
  TextField,
  Untrusted,
  type Column,
  type Option,
  type Values,
} from '../../ui';

type Account = ItemOf<'people.accounts'>;

const ROLES: Option[] = [
  ['member', 'Member'],
  ['admin', 'Admin'],
  ['owner', 'Owner'],
];

const hasSignedIn = (account?: Account): boolean =>
  Boolean(account?.has_password || account?.has_used_sso);

/** An id from the address, since nobody should have to think one up. */
function freeId(email: string, people: Person[]): string {
  const stem =
    email
      .toLowerCase()
      .split('@')[0]
      ?.match(/[a-z0-9]+/g)
      ?.join('-')
      .slice(0, 50) ?? 'person';
  // Lists of approvers hold ids and roles alike.
  const taken = new Set([...people.map(({ id }) => id), ...ROLES.map(([role]) => role)]);
  let id = stem;
  for (let count = 2; taken.has(id); count += 1) id = `${stem}-${count}`;
  return id;
}

function PersonFields({ person }: { person?: Person }): ReactNode {
  return (
    <>
      <TextField
        label="E-mail"
        name="email"
        type="email"
        required={!person}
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
  role: values.optional('role') as Role | undefined,
});

function Access({ account }: { account?: Account }): ReactNode {
  if (hasSignedIn(account)) return <Chip tone="green">Active</Chip>;
  return account?.invited_until ? <Chip tone="amber">Invited</Chip> : <Chip>Not invited</Chip>;
}

function Changes({ person }: { person: Person }): ReactNode {
  const { id } = person;
  const small = { small: true };
  const save = (values: Values): Promise<Person> =>
    change('people.update', { id, ...readPerson(values), name: values.optional('name') ?? null });
  return (
    <>
      <DialogButton
        label="Edit"
        button={small}
        title={`Edit ${nameOf(person)}`}
        submit="Save"
        done="Saved"
        onSubmit={save}
      >
        <PersonFields person={person} />
      </DialogButton>
      <DialogButton
        label="Remove"
        button={small}
        title={`Remove ${nameOf(person)}?`}
        description="They are signed out, and agents can no longer act for them."
        submit="Remove person"
        danger
        done="Removed"
        onSubmit={() => change('people.remove', { id })}
      />
    </>
  );
}

export function People(): ReactNode {
  const { isOwner } = useMe();
  const people = useAll('people.list', {});
  const accounts = new Map(
    useAll('people.accounts', {}).data?.map((account) => [account.id, account]),
  );
  const [link, setLink] = useState<Output<'people.invite'>>();
  const inviting = useAction('people.invite');
  const invite = (id: string): void => inviting.mutate({ id }, { onSuccess: setLink });

  async function add(values: Values): Promise<void> {
    const id = freeId(values.text('email'), people.data ?? []);
    await change('people.create', { ...readPerson(values), id });
    invite(id);
  }

  function actionsFor(person: Person): ReactNode {
    if (!isOwner && person.role !== 'member') return null;
    const isActive = hasSignedIn(accounts.get(person.id));
    return (
      <div className="row">
        {(isOwner || !isActive) && (
          <Button small onClick={() => invite(person.id)}>
            {isActive ? 'Reset link' : 'Invite'}
          </Button>
        )}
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
      title="Invite a person"
      submit="Invite"
      onSubmit={add}
    >
      <PersonFields />
    </DialogButton>
  );
  return (
    <>
      <Card
        title="People"
        description="Who can sign in, and whom agents can act for."
        actions={addButton}
        flush
      >
        <QueryTable
          label="People"
          query={people}
          columns={columns}
          rowKey={({ id }) => id}
          empty={null}
        />
      </Card>
      {link && (
        <Dialog
          title="Their link"
          description={`${link.emailed ? 'It has been e-mailed.' : 'No e-mail was sent, so pass it on yourself.'} It sets their password once, until ${exactTime(link.expires_at)}.`}
          onClose={() => setLink(undefined)}
        >
          <ShownOnce label="Link" value={link.url} />
        </Dialog>
      )}
    </>
  );
}
