import type { AppView, Badge, ConnectionView } from '@toolgate/contracts';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { client, queries } from '../../../api/client';
import { change, useAll } from '../../../api/hooks';
import {
  Checkbox,
  Dialog,
  Form,
  Notice,
  Select,
  TextField,
  Untrusted,
  type Values,
} from '../../../ui';
import { windowOf } from '../labels';
import { KINDS } from './kinds';
import { BY_ADDRESS, HOSTED } from './mcp';
import type { Entry, Method, Setup } from './method';

function methodsOf(app: Entry | undefined, isPersonal: boolean): Method[] {
  const own = isPersonal ? undefined : KINDS[app?.kind ?? ''];
  if (!app?.addresses.length) return [own ?? BY_ADDRESS];
  return [own, ...app.sign_in.map((way) => HOSTED[way]), BY_ADDRESS].filter(
    (method) => method !== undefined,
  );
}

export function BadgeConfirmation({ badge }: { badge: Badge }): ReactNode {
  if (badge === 'official') return null;
  const isThirdParty = badge === 'third_party';
  return (
    <Notice tone="amber" title={isThirdParty ? 'Third party' : 'Not verified'}>
      <p>
        {isThirdParty
          ? 'Your data will pass through the company that runs it.'
          : 'Toolgate knows nothing of who runs an address outside its catalogue.'}
      </p>
      <Checkbox required name="confirm_badge" label="I trust it with what agents will send" />
    </Notice>
  );
}

interface FormProps {
  app?: Entry;
  isPersonal: boolean;
  submit: string;
  startWith?: Method;
  onSetup(setup: Setup, values: Values): Promise<void>;
  onCancel(): void;
  children?: ReactNode;
}

function SetupForm({
  app,
  isPersonal,
  startWith,
  onSetup,
  children,
  ...form
}: FormProps): ReactNode {
  const methods = methodsOf(app, isPersonal);
  const [label, choose] = useState(startWith?.label);
  const method = methods.find((each) => each.label === label) ?? (methods[0] as Method);
  const send = async (values: Values): Promise<void> =>
    onSetup(
      { ...(await method.read(values, app)), confirm_badge: values.checked('confirm_badge') },
      values,
    );
  return (
    <Form {...form} onSubmit={send}>
      {children}
      {methods.length > 1 && (
        <Select
          label="How to connect"
          options={methods.map((each) => [each.label, each.label])}
          value={method.label}
          onChange={({ target }) => choose(target.value)}
        />
      )}
      <method.Fields key={method.label} app={app} isPersonal={isPersonal} />
      <BadgeConfirmation badge={method.badge ?? app?.badge ?? 'not_verified'} />
    </Form>
  );
}

function NewConnection({
  id,
  ...form
}: Pick<FormProps, 'app' | 'isPersonal' | 'onCancel'> & { id?: string }): ReactNode {
  const [, go] = useLocation();
  // A recipe for any service has no name worth giving to this one.
  const isAnyService = form.app?.category === 'custom';
  async function create(setup: Setup, values: Values): Promise<void> {
    const named = { ...setup, name: values.optional('name') };
    const made = form.isPersonal
      ? await client.run('connections.create-personal', named)
      : await client.run('connections.create', { ...named, id: values.text('id') });
    await queries.invalidateQueries();
    form.onCancel();
    go(windowOf(made.id));
  }
  return (
    <SetupForm {...form} submit="Connect" onSetup={create}>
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
    </SetupForm>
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

function methodInUse({ kind, badge, sign_in }: ConnectionView): Method | undefined {
  if (kind !== 'mcp') return KINDS[kind];
  if (badge === 'not_verified') return BY_ADDRESS;
  return sign_in ? HOSTED.oauth : HOSTED.key;
}

export function ReconnectDialog({
  connection,
  app,
  onClose,
}: {
  connection: ConnectionView;
  app?: Entry;
  onClose(): void;
}): ReactNode {
  async function update(setup: Setup): Promise<void> {
    // Without `app`, a new key or sign-in keeps the connection's present address.
    const keepsAddress = connection.kind === 'mcp' && (setup.key ?? setup.oauth) !== undefined;
    await change('connections.update', {
      ...setup,
      id: connection.id,
      ...(keepsAddress && { app: undefined }),
    });
    onClose();
  }
  return (
    <Dialog
      title="Replace the set-up"
      description="The present one is sealed, so give the whole of it again. Tools and their settings stay."
      onClose={onClose}
    >
      <SetupForm
        app={app}
        isPersonal={connection.personal_to !== undefined}
        startWith={methodInUse(connection)}
        submit="Save and connect"
        onSetup={update}
        onCancel={onClose}
      />
    </Dialog>
  );
}
