import { assertMayAsk } from '../../src/needs';

const asking = (declared: string, service: string, name: string) => () =>
  assertMayAsk(
    { name: 'trigger', needs: { asks: [{ service: 'gateway', name: declared }] } },
    { service, name },
  );

test.each([
  ['calls.read', 'gateway', 'calls.read'],
  ['events.hand.*.*', 'gateway', 'events.hand.acme.scout'],
  ['>', 'gateway', 'calls.read'],
  ['calls.read', 'trigger', 'anything.of.its.own'],
])('needing %s of the gateway, it may ask %s for %s', (...row) => {
  expect(asking(...row)).not.toThrow();
});

test.each([
  ['calls.read', 'gateway', 'calls.place'],
  ['calls.read', 'audit', 'calls.read'],
  ['calls', 'gateway', 'calls.read'],
  ['events.hand.*.*', 'gateway', 'events.hand.acme'],
  ['calls.>', 'gateway', 'calls'],
])('needing %s of the gateway, it may not ask %s for %s', (...row) => {
  expect(asking(...row)).toThrow('Add it to its needs');
});
