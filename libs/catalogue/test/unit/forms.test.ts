import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { KINDS } from '@toolgate/contracts/connector';
import { ENTRIES } from '../../src/apps';

const withForms = ENTRIES.filter(({ form }) => form);

test.each(withForms)('the form of $id asks for all that its kind needs, and no more', (entry) => {
  const { fields = [], ownApp } = entry.form;
  const samples = { list: ['OPS'], count: 1, text: 'acme' };
  const setup = Object.fromEntries(fields.map(({ name, type = 'text' }) => [name, samples[type]]));
  if (ownApp) setup.oauth = { client_id: 'id', client_secret: 'secret' };
  expect(KINDS[entry.kind].api.safeParse(setup).error).toBeUndefined();
});

test.each(withForms.filter(({ form }) => form.reach))(
  'the reach panel of $id fits its kind’s operations',
  ({ kind, form: { reach } }) => {
    const [get, set] = ['get', 'set'].map((verb) =>
      PUBLIC_OPERATIONS.find(({ name }) => name === `connections.${kind}.${verb}`),
    );
    expect(KINDS[kind].hasReach).toBe(true);
    expect(Object.keys(reach.labels)).toEqual(Object.keys(get.output.shape));
    expect(Object.keys(set.input.shape).sort()).toEqual(['id', reach.edits.name].sort());
  },
);
