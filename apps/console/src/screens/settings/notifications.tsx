import type { Channel, ChannelView } from '@toolgate/contracts/approval';
import { Bell, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { change, CREATE_ONLY, useAll } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  ActionButton,
  actionsColumn,
  Chip,
  ConfirmButton,
  DialogButton,
  EditButton,
  Empty,
  IdField,
  SecretField,
  Select,
  SmallPrint,
  TableCard,
  TextField,
  toast,
  type Column,
  type Option,
  type Values,
} from '../../ui';

const KINDS = {
  email: {
    words: 'E-mail',
    hint: 'Such as smtp://user:password@host:587. It also sends invitations.',
  },
  slack: { words: 'Slack', hint: 'The address of an incoming webhook.' },
  webhook: { words: 'Webhook', hint: 'It is sent a signed POST for each message.' },
};

function ChannelFields({ channel }: { channel?: ChannelView }): ReactNode {
  const [kind, setKind] = useState(channel?.kind ?? 'email');
  const options = Object.entries(KINDS).map(([value, { words }]): Option => [value, words]);
  return (
    <>
      <Select
        label="Kind"
        name="kind"
        options={options}
        value={kind}
        onChange={({ target }) => setKind(target.value as Channel['kind'])}
      />
      <IdField id={channel?.id} />
      <TextField label="Address" hint={KINDS[kind].hint} name="url" required />
      {kind === 'email' && (
        <TextField label="From" name="from" type="email" required defaultValue={channel?.from} />
      )}
      {kind === 'webhook' && (
        <SecretField
          label="Signing secret"
          hint="“whsec_” and 24 to 64 bytes in base64."
          name="secret"
          required
        />
      )}
    </>
  );
}

function channelIn(values: Values): Channel {
  const fields = [...values.data.keys()].map((name) => [name, values.text(name)]);
  return Object.fromEntries(fields) as Channel;
}

function ChannelActions({ id }: { id: string }): ReactNode {
  const report = ({ delivered, why }: { delivered: boolean; why?: string }): void =>
    toast(delivered ? 'The test was delivered' : 'The test was not delivered', {
      detail: why,
      isFailure: !delivered,
    });
  return (
    <div className="row">
      <ActionButton
        small
        label="Test"
        operation="notifications.test"
        input={{ id }}
        onDone={report}
      />
      <EditButton
        label="Replace"
        title="Replace the channel"
        description="Its address and secret are sealed, so give them again."
        read="notifications.get"
        write="notifications.set"
        target={{ id }}
        fieldsIn={channelIn}
        fieldsOf={({ kind, host, from }) => ({ kind, host, from })}
        sealed
        submit="Save channel"
        done="Saved"
      >
        {(channel) => <ChannelFields channel={channel} />}
      </EditButton>
      <ConfirmButton
        label="Remove"
        title="Remove this channel?"
        submit="Remove channel"
        done="Removed"
        onSubmit={() => change('notifications.remove', { id })}
      />
    </div>
  );
}

export function Notifications(): ReactNode {
  const { isOwner } = useMe();
  const columns: Column<ChannelView>[] = [
    {
      header: 'Channel',
      cell: ({ id, kind, host, last_failure }) => (
        <>
          {id} {last_failure && <Chip tone="red">Failed</Chip>}
          <small>
            {KINDS[kind].words} · {host}
          </small>
          {last_failure && <SmallPrint text={last_failure.why} />}
        </>
      ),
    },
    actionsColumn('16rem', ({ id }) => isOwner && <ChannelActions id={id} />),
  ];
  const addButton = (
    <DialogButton
      label="Add channel"
      button={{ variant: 'primary', icon: Plus }}
      title="Add a channel"
      description="Its address and secret are never shown again."
      submit="Save channel"
      done="Saved"
      onSubmit={(values, send) => send('notifications.set', channelIn(values), CREATE_ONLY)}
    >
      <ChannelFields />
    </DialogButton>
  );
  const empty = (
    <Empty icon={Bell} title="No channels yet">
      Until an owner adds one, requests show only in Approvals.
    </Empty>
  );
  return (
    <TableCard
      title="Notifications"
      description="Where people are told of requests and faults."
      actions={isOwner && addButton}
      label="Channels"
      query={useAll('notifications.list', {})}
      columns={columns}
      empty={empty}
    />
  );
}
