import type { SecretCategory, SecretView } from '@toolgate/contracts/connector';
import { KeyRound, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { change, CREATE_ONLY, useAll } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  actionsColumn,
  Chip,
  ConfirmButton,
  DialogButton,
  EditButton,
  Empty,
  Loaded,
  Page,
  RelativeTime,
  SecretField,
  TableCard,
  Tabs,
  TextArea,
  TextField,
  type Column,
  type Values,
} from '../../ui';

const CATEGORIES: Record<SecretCategory, string> = {
  ai_models: 'AI models',
  search: 'Search',
  cloud: 'Cloud',
  erp_finance: 'ERP and finance',
  custom: 'Your own',
};

const titleOf = ({ name, provider, label }: SecretView): string =>
  provider ? `${provider}: ${label}` : name;

const valueIn = (values: Values): { value: string; hosts: string[] } => ({
  value: values.raw('value'),
  hosts: values.list('hosts'),
});

/** A secret of one's own may be a private key, whose line breaks a password field would drop. */
function ValueFields({ secret }: { secret?: SecretView }): ReactNode {
  return (
    <>
      {secret?.provider ? (
        <SecretField label="Value" name="value" required hint={secret.menu_path} />
      ) : (
        <TextArea label="Value" name="value" code required autoComplete="off" />
      )}
      <TextField
        label="Hosts"
        name="hosts"
        required
        defaultValue={secret?.hosts.join(', ')}
        placeholder="api.example.com, *.example.com"
        hint="It is sent to these and no others."
      />
    </>
  );
}

function Actions({ secret }: { secret: SecretView }): ReactNode {
  const { name, is_set } = secret;
  const [title, verb] = [titleOf(secret), is_set ? 'Replace' : 'Set'];
  return (
    <div className="row">
      {is_set && (
        <ConfirmButton
          label="Remove"
          button={{ variant: 'quiet', 'aria-label': `Remove ${title}` }}
          title={`Remove ${title}?`}
          description="Connections that use it stop working."
          done="Secret removed"
          onSubmit={() => change('secrets.remove', { name })}
        />
      )}
      <EditButton
        label={verb}
        button={{ 'aria-label': `${verb} ${title}` }}
        title={title}
        description="Nobody can read it back."
        done="Secret saved"
        read="secrets.get"
        write="secrets.set"
        target={{ name }}
        fieldsIn={valueIn}
        fieldsOf={({ hosts, set_at }) => ({ hosts, set_at })}
        sealed
      >
        {(saved) => <ValueFields secret={saved} />}
      </EditButton>
    </div>
  );
}

const COLUMNS: Column<SecretView>[] = [
  {
    header: 'Secret',
    cell: (secret) => (
      <>
        {titleOf(secret)}
        <div className="not-on-phone">
          <small className="mono untrusted">{`{{secrets.${secret.name}}}`}</small>
        </div>
      </>
    ),
  },
  {
    header: 'Sent only to',
    hideOnPhone: true,
    cell: ({ hosts }) => <span className="muted">{hosts.join(', ')}</span>,
  },
  {
    header: 'Status',
    width: '6.5rem',
    cell: ({ set_at }) =>
      set_at ? (
        <>
          <Chip tone="green">Set</Chip>
          <small>
            <RelativeTime time={set_at} />
          </small>
        </>
      ) : (
        <Chip>Not set</Chip>
      ),
  },
];

const ACTIONS: Column<SecretView> = actionsColumn('24%', (secret) => <Actions secret={secret} />);

export default function Secrets(): ReactNode {
  const { isOwner } = useMe();
  const add = isOwner && (
    <DialogButton
      label="Add a secret"
      button={{ variant: 'primary', icon: Plus }}
      title="Add a secret of your own"
      description="Nobody can read it back."
      submit="Save"
      done="Secret saved under Your own"
      onSubmit={(values, send) =>
        send('secrets.set', { name: values.text('name'), ...valueIn(values) }, CREATE_ONLY)
      }
    >
      <TextField
        label="Name"
        name="name"
        required
        placeholder="crm_key"
        hint="Small letters, digits and _."
      />
      <ValueFields />
    </DialogButton>
  );
  const empty = (
    <Empty icon={KeyRound} title="No secrets of your own">
      {'A connection’s headers can refer to one as {{secrets.name}}.'}
    </Empty>
  );
  return (
    <Page
      title="Provider Secrets"
      description="Keys that Toolgate adds as a request leaves. No person or agent can read one back."
      actions={add}
    >
      <Loaded query={useAll('secrets.list', {})}>
        {(secrets) => (
          <Tabs
            label="Categories"
            tabs={Object.entries(CATEGORIES).map(([id, label]) => ({
              id,
              label,
              content: (
                <TableCard
                  label={label}
                  rows={secrets.filter(({ category }) => category === id)}
                  columns={isOwner ? [...COLUMNS, ACTIONS] : COLUMNS}
                  rowKey={({ name }) => name}
                  empty={empty}
                />
              ),
            }))}
          />
        )}
      </Loaded>
    </Page>
  );
}
