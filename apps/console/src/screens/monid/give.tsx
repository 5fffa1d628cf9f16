import type { Input } from '@toolgate/client';
import type { Bound, EndpointAddress, PaidEndpoint } from '@toolgate/contracts/billing';
import { useState, type ReactNode } from 'react';
import { CREATE_ONLY, useAll } from '../../api/hooks';
import { optionOf } from '../../api/session';
import {
  AddOrEditDialog,
  Checkbox,
  CheckboxGroup,
  Select,
  TextField,
  Untrusted,
  type Send,
  type Values,
} from '../../ui';

const COUNTS = [
  ['', 'Its price is by the call'],
  ['limit', 'An argument holds the highest count'],
  ['length_of', 'The length of an argument'],
  ['at_most', 'A count that it never exceeds'],
] as const;

const MAX_ID_LENGTH = 41;

function BoundFields({ bound }: { bound?: Bound }): ReactNode {
  const [count, setCount] = useState(COUNTS.find(([way]) => way && bound?.[way])?.[0] ?? '');
  // It has no field, and stays as it is.
  const slack = JSON.stringify({ slack: bound?.slack, slack_per: bound?.slack_per });
  return (
    <>
      <Select
        label="What limits its price"
        name="count"
        options={COUNTS}
        value={count}
        onChange={({ target }) => setCount(target.value as typeof count)}
        hint="A call whose price has no upper bound is refused."
      />
      {count && (
        <>
          <input type="hidden" name="slack" value={slack} />
          <div className="columns">
            <TextField
              key={count}
              label={count === 'at_most' ? 'Count' : 'Argument'}
              name="bound"
              required
              defaultValue={bound?.[count]}
              {...(count === 'at_most'
                ? { type: 'number', min: 1 }
                : { placeholder: 'body.maxItems' })}
            />
            <TextField label="Unit" name="unit" required defaultValue={bound?.unit ?? 'result'} />
          </div>
          <TextField
            label="For each item of"
            name="times"
            placeholder="body.urls"
            defaultValue={bound?.times.join(', ')}
            hint="Lists that multiply the count, if any."
          />
        </>
      )}
    </>
  );
}

function boundIn(values: Values): Partial<Bound> | undefined {
  const count = values.optional('count');
  if (count === undefined) return undefined;
  const given = count === 'at_most' ? values.number('bound') : values.text('bound');
  return {
    [count]: given,
    unit: values.text('unit'),
    times: values.list('times'),
    ...values.json('slack'),
  };
}

const settingsIn = (
  values: Values,
): Omit<Input<'monid.endpoints.give'>, keyof EndpointAddress> => ({
  id: values.text('id'),
  agents: values.all('agents'),
  read_only: values.checked('read_only'),
  bound: boundIn(values),
});

function EndpointFields({ id, given }: { id: string; given?: PaidEndpoint }): ReactNode {
  const agents = useAll('agents.list', {}).data ?? [];
  return (
    <>
      <TextField
        label="Tool’s name"
        name="id"
        required
        readOnly={given !== undefined}
        defaultValue={id}
        hint="Agents see it with monid__ in front."
      />
      <CheckboxGroup
        label="Agents"
        name="agents"
        options={agents.map(optionOf)}
        defaultValue={given?.agents}
      />
      <div>
        <Checkbox name="read_only" label="It only reads" defaultChecked={given?.read_only} />
        <p className="hint">
          It buys, sends, posts and changes nothing. Otherwise each call waits for approval.
        </p>
      </div>
      <BoundFields bound={given?.bound} />
    </>
  );
}

/** With the `id` of an endpoint that is in use, it edits that one. */
export function GiveDialog({
  address: { provider, endpoint },
  id: idInUse,
  onClose,
}: {
  address: EndpointAddress;
  id?: string;
  onClose(): void;
}): ReactNode {
  // The list may be read again, which must not swap the form under its draft.
  const [id] = useState(idInUse);
  const suggested = endpoint
    .replace(/[^a-z0-9]+/gi, '_')
    .slice(-MAX_ID_LENGTH)
    .replace(/^_|_$/g, '');
  const give = (values: Values, send: Send): Promise<unknown> =>
    send('monid.endpoints.give', { provider, endpoint, ...settingsIn(values) }, CREATE_ONLY);
  return (
    <AddOrEditDialog
      title="Give to an agent"
      description={<Untrusted text={`${provider} ${endpoint}`} />}
      done="Endpoint saved"
      read="monid.endpoints.get"
      write="monid.endpoints.give"
      target={id ? { id } : undefined}
      fieldsIn={settingsIn}
      onAdd={give}
      onClose={onClose}
    >
      {(given) => <EndpointFields id={id ?? suggested} given={given} />}
    </AddOrEditDialog>
  );
}
