// The runtime refuses what a service has not declared. These look for rights that it does not use.
import { collectionsOf } from '@toolgate/service';
import { openBackstage, startToolgate } from '@toolgate/testing';
import { SERVICES } from '../../src/services';

let existing: string[];

beforeAll(async () => {
  const toolgate = await startToolgate({
    config: { workspace: { id: 'acme' }, people: [{ id: 'ada', role: 'owner' }] },
  });
  // The gateway opens its OAuth collection only when that is first used.
  await toolgate.fetch('/oauth/token');
  const backstage = await openBackstage(toolgate.env);
  existing = (await backstage.database.listCollections().toArray()).map(({ name }) => name);
  await backstage.close();
  await toolgate.stop();
});

test.each(SERVICES)('$name declares exactly the collections that it opens', ({ name, needs }) => {
  const opened = existing.filter((collection) => collection.startsWith(`${name}_`));
  const declared = collectionsOf(needs).map((collection) => `${name}_${collection}`);
  expect(opened.sort()).toEqual(declared.sort());
});

test('audit may ask each service that erases its copies of a call', () => {
  const [audit, ...others] = SERVICES;
  const keepers = others.filter(({ eraseCopies }) => eraseCopies).map(({ name }) => name);
  const allowed = audit.needs.asks.filter(({ name }) => name === 'erase-copies');
  expect(allowed.map(({ service }) => service)).toEqual(keepers);
});
