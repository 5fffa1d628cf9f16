import { startBareService, testServers } from '@toolgate/testing';
import { SERVICES } from '../../src/services';

const origin = { key: 'key_1', made_by: 'ada' };
const json = (value) => ({ json: JSON.stringify(value) });

// More than one step of a migration takes.
const manyCalls = Array.from({ length: 4001 }, (_, index) => `acme/call_${1000 + index}`);

/** By service: the collection, the id, and the document before and after. */
const DOCUMENTS = {
  approval: [
    [
      'proposals',
      'apr_1',
      { call: { id: 'call_1', stamp: 3, custody: origin }, target: { lane: 'stdio' } },
      {
        call: { id: 'call_1', settings_sequence: 3, key_origin: origin },
        target: { worker_group: 'stdio' },
      },
    ],
    ['proposals', 'apr_2', { call: { stamp: 4 } }, { call: { settings_sequence: 4 } }],
    ['receipts', 'acme/call_1', { admission: { as: 'joined' } }, { result: { as: 'joined' } }],
  ],
  audit: manyCalls.map((id) => ['calls', id, { custody: origin }, { key_origin: origin }]),
  billing: [['reservations', 'acme/call_1', { custody: origin }, { key_origin: origin }]],
  connector: [
    [
      'records',
      'connection/acme/notes',
      json({ id: 'notes', name: 'A "lane": here', lane: 'stdio' }),
      json({ id: 'notes', name: 'A "lane": here', worker_group: 'stdio' }),
    ],
    ['records', 'other/acme/notes', json({ lane: 1 }), json({ lane: 1 })],
  ],
  gateway: [['idempotency_keys', 'digest', { custody: origin }, { key_origin: origin }]],
  policy: [
    [
      'approved_decisions',
      'call_1',
      json({ verdict: 'run', target: { lane: 'shared' }, stamp: 5 }),
      json({ verdict: 'run', target: { worker_group: 'shared' }, settings_sequence: 5 }),
    ],
  ],
  trigger: [['runs', 'wfr_1', { custody: origin }, { key_origin: origin }]],
};

let servers;
beforeAll(async () => (servers = await testServers()));
afterAll(() => servers?.stop());

test.each(Object.entries(DOCUMENTS))(
  'what %s stored in format 1 has the present field names after an upgrade',
  async (name, documents) => {
    const old = await startBareService(servers.env, { name });
    try {
      const collections = [...new Set(documents.map(([collection]) => collection))];
      const inCollection = (wanted) => documents.filter(([collection]) => collection === wanted);
      const { database } = old.context;
      for (const collection of collections) {
        const stored = inCollection(collection).map(([, _id, before]) => ({ _id, ...before }));
        await database.storedAs(collection).insertMany(stored);
      }

      const { migrations } = SERVICES.find((service) => service.name === name);
      await (await startBareService(servers.env, { name, migrations })).stop();

      for (const collection of collections) {
        const wanted = inCollection(collection).map(([, _id, , after]) => ({ _id, ...after }));
        expect(await database.storedAs(collection).find().sort({ _id: 1 }).toArray()).toEqual(
          wanted,
        );
      }
    } finally {
      await old.stop();
    }
  },
);
