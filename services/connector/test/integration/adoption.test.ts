import { applyConfig } from '@toolgate/contracts/config';
import { updateTool } from '@toolgate/contracts/policy';
import { Sealer } from '@toolgate/service';
import {
  openBackstage,
  startPlainServer,
  startScriptedToolgate,
  waitFor,
  withSecrets,
} from '@toolgate/testing';
import { ADAPTERS } from '../../src/kinds';
import { SetupStore } from '../../src/setups/setup-store';

const document = { openapi: '3.1.0', paths: { '/stock': { get: { operationId: 'getStock' } } } };
let server, world;

beforeAll(async () => {
  server = await startPlainServer();
  world = await startScriptedToolgate();
});
afterAll(async () => {
  await world?.stop();
  server?.stop();
});

/** As if its name had turned out to lead to a private network, which no test's name can. */
async function pointAtLoopback(id) {
  const { env } = world.toolgate;
  const setups = new SetupStore(new Sealer(env.TOOLGATE_MASTER_KEY, 'connector'), ADAPTERS);
  const backstage = await openBackstage(env);
  const records = backstage.database.collection<{ _id: string; json: string }>('connector_records');
  const [place, filter] = [{ workspace: 'acme', id }, { _id: `sealed_address/acme/${id}` }];
  const setup = setups.open(place, JSON.parse((await records.findOne(filter)).json));
  setup.openapi.base_url = server.url;
  const json = JSON.stringify(setups.seal(place, setup));
  await records.updateOne(filter, { $set: { json } });
  await backstage.close();
  await world.toolgate.restart();
}

test('a connection from the API reaches its private address once the file has it', async () => {
  const openapi = { document, base_url: 'https://api.shop.example' };
  await world.as('ada').run('connections.create', { id: 'shop', openapi, confirm_badge: true });
  await pointAtLoopback('shop');
  const tool = { id: 'shop', upstream_name: '*', enabled: true };
  await world.as('ada').run(updateTool, tool);
  const getStock = () => world.as('proven').call('shop__getStock');
  expect((await getStock()).error?.why).toContain('must start with https:');

  const shop = { id: 'shop', openapi: { document, base_url: server.url }, tools: { '*': {} } };
  const connections = [...world.config.connections, shop];
  const { operatorKey, directory } = world.toolgate;
  const config = withSecrets({ ...world.config, connections });
  await world.toolgate.as(operatorKey).run(applyConfig, { config, directory });
  await waitFor(async () => (await getStock()).status === 'succeeded');
});
