import type { Bound, EndpointAddress, PaidEndpoint } from '@toolgate/contracts';
import { useState, type ReactNode } from 'react';
import { mistake } from '../../api/client';
import { change, useAll } from '../../api/hooks';
import { optionOf } from '../../api/session';
import {
  Checkbox,
  CheckboxGroup,
  FormDialog,
  Loaded,
  Select,
  TextField,
  Untrusted,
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

function boundIn(values: Values, before?: Bound): Partial<Bound> | undefined {
  const count = values.optional('count');
  if (count === undefined) return undefined;
  const given = count === 'at_most' ? values.number('bound') : values.text('bound');
  return {
    [count]: given,
    unit: values.text('unit'),
    times: values.list('times'),
    slack: before?.slack,
    slack_per: before?.slack_per,
  };
}

/** For an endpoint that is already given, it edits that one. */
export function GiveDialog({
  address: { provider, endpoint },
  given,
  onClose,
}: {
  address: EndpointAddress;
  given?: PaidEndpoint;
  onClose(): void;
}): ReactNode {
  const inUse = useAll('monid.endpoints.list', {}).data;
  const suggested = endpoint
    .replace(/[^a-z0-9]+/gi, '_')
    .slice(-MAX_ID_LENGTH)
    .replace(/^_|_$/g, '');
  async function give(values: Values): Promise<void> {
    const id = values.text('id');
    if (!given && inUse?.some((each) => each.id === id))
      throw mistake(`Another endpoint is called ${id}.`, 'Choose another name.');
    const settings = {
      agents: values.all('agents'),
      read_only: values.checked('read_only'),
      bound: boundIn(values, given?.bound),
    };
    await change('monid.endpoints.give', { id, provider, endpoint, ...settings });
  }
  return (
    <FormDialog
      title="Give to an agent"
      description={<Untrusted text={`${provider} ${endpoint}`} />}
      submit="Save"
      done="Endpoint saved"
      onSubmit={give}
      onClose={onClose}
    >
      <TextField
        label="Tool’s name"
        name="id"
        required
        readOnly={given !== undefined}
        defaultValue={given?.id ?? suggested}
        hint="Agents see it with monid__ in front."
      />
      <Loaded query={useAll('agents.list', {})}>
        {(agents) => (
          <CheckboxGroup
            label="Agents"
            name="agents"
            options={agents.map(optionOf)}
            defaultValue={given?.agents}
          />
        )}
      </Loaded>
      <div>
        <Checkbox name="read_only" label="It only reads" defaultChecked={given?.read_only} />
        <p className="hint">
          It buys, sends, posts and changes nothing. Otherwise each call waits for approval.
        </p>
      </div>
      <BoundFields bound={given?.bound} />
    </FormDialog>
  );
}
