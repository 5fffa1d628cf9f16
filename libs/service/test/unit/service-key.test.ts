import { Sealer, serviceKeyOf } from '../../src/crypto/sealer';

const MASTER = 'm'.repeat(32);

test('a service’s own key opens what the master key sealed for it, and serves no other', () => {
  const sealed = new Sealer(MASTER, 'connector').seal('secret', 'here');
  const own = serviceKeyOf(MASTER, 'connector');
  expect(new Sealer(own, 'connector').open(sealed, 'here')).toBe('secret');
  expect(() => new Sealer(own, 'approval')).toThrow('the key of the connector service');
  expect(() =>
    new Sealer(serviceKeyOf(MASTER, 'approval'), 'approval').open(sealed, 'here'),
  ).toThrow();
});
