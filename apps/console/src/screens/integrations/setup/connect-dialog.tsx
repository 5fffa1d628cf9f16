import type { Input } from '@toolgate/client';
import type { ConnectionView } from '@toolgate/contracts/connector';
import type { AppView } from '@toolgate/contracts/policy';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAll } from '../../../api/hooks';
import {
  Checkbox,
  Dialog,
  EditDialog,
  Form,
  Select,
  TextField,
  Untrusted,
  type Send,
  type Values,
} from '../../../ui';
import { connectionPath } from '../labels';
import type { Entry, FieldsProps } from './method';
import { SetupFields, setupIn } from './setup-fields';

function NewConnection({
  id,
  onCancel,
  ...form
}: FieldsProps & { id?: string; onCancel(): void }): ReactNode {
  const [, go] = useLocation();
  // A recipe for any service has no name worth giving to this one.
  const isAnyService = form.app?.category === 'custom';
  async function create(values: Values, send: Send): Promise<void> {
    const named = { ...(await setupIn(values, form)), name: values.optional('name') };
    const made = form.isPersonal
      ? await send('connections.create-personal', named)
      : await send('connections.create', { ...named, id: values.text('id') });
    onCancel();
    go(connectionPath(made.id));
  }
  return (
    <Form submit="Connect" onSubmit={create} onCancel={onCancel}>
      <div className="columns">
        <TextField
          label="Name"
          name="name"
          defaultValue={isAnyService ? '' : form.app?.name}
          required={form.isPersonal}
        />
        {!form.isPersonal && (
          <TextField
            label="Id"
            name="id"
            required
            defaultValue={isAnyService ? '' : id}
            hint="Starts each tool’s name."
          />
        )}
      </div>
      <SetupFields {...form} />
    </Form>
  );
}

export function ConnectDialog({ card, onClose }: { card: AppView; onClose(): void }): ReactNode {
  return (
    <Dialog
      title={<Untrusted text={`Connect ${card.name}`} />}
      description={card.app?.purpose}
      onClose={onClose}
    >
      <NewConnection id={card.id} app={card.app} isPersonal={false} onCancel={onClose} />
    </Dialog>
  );
}

/** Any server, or any app, even one that is already connected once. */
export function AddDialog({
  isPersonal = false,
  onClose,
}: {
  isPersonal?: boolean;
  onClose(): void;
}): ReactNode {
  const cards = useAll('apps.list', {}).data ?? [];
  const [chosen, choose] = useState('');
  const apps = new Map(
    cards.flatMap(({ app, locked }) =>
      app && !locked && (!isPersonal || app.addresses.length > 0) ? [[app.id, app]] : [],
    ),
  );
  const options = [...apps.values()]
    .sort((left, right) => left.name.localeCompare(right.name))
    .map(({ id, name }) => [id, name] as const);
  const isTaken = cards.some(({ id, connected }) => connected && id === chosen);
  return (
    <Dialog title={isPersonal ? 'Add a personal connection' : 'Add a connection'} onClose={onClose}>
      <Select
        label="What to connect"
        options={[['', 'Any MCP server'], ...options]}
        value={chosen}
        onChange={({ target }) => choose(target.value)}
      />
      <NewConnection
        key={chosen}
        id={isTaken ? '' : chosen}
        app={apps.get(chosen)}
        isPersonal={isPersonal}
        onCancel={onClose}
      />
    </Dialog>
  );
}

export function ReconnectDialog({
  connection: { id, kind, personal_to },
  app,
  onClose,
}: {
  connection: ConnectionView;
  app?: Entry;
  onClose(): void;
}): ReactNode {
  const isPersonal = personal_to !== undefined;
  async function replacementIn(values: Values): Promise<Partial<Input<'connections.update'>>> {
    const setup = await setupIn(values, { app, isPersonal });
    // Without `app`, a new key or sign-in keeps the connection's present address.
    const keepsAddress = kind === 'mcp' && (setup.key ?? setup.oauth) !== undefined;
    const confirm_sign_out = values.checked('confirm_sign_out');
    return { ...setup, confirm_sign_out, ...(keepsAddress && { app: undefined }) };
  }
  return (
    <EditDialog
      title="Replace the set-up"
      description="The present one is sealed, so give the whole of it again. Tools and their settings stay."
      read="connections.get"
      write="connections.update"
      target={{ id }}
      fieldsIn={replacementIn}
      fieldsOf={({ name, host, sign_in }) => ({ name, host, sign_in })}
      sealed
      submit="Save and connect"
      onClose={onClose}
    >
      {(present) => (
        <>
          <SetupFields app={app} isPersonal={isPersonal} present={present} />
          {present.sign_in === 'each_member' && !isPersonal && (
            <Checkbox name="confirm_sign_out" label="Members’ sign-ins may end" />
          )}
        </>
      )}
    </EditDialog>
  );
}
