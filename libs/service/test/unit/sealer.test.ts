import { Sealer } from '../../src/crypto/sealer';

const KEY = 'k'.repeat(32);
const sealer = new Sealer(KEY, 'connector');
const sealed = sealer.seal({ token: 'hunter2-hunter2' }, 'acme/crm');

test('a sealed value opens again, and is never sealed the same way twice', () => {
  expect(new Sealer(KEY, 'connector').open(sealed, 'acme/crm')).toEqual({
    token: 'hunter2-hunter2',
  });
  expect(sealer.seal({ token: 'hunter2-hunter2' }, 'acme/crm')).not.toBe(sealed);
});

test('it opens in no other place, service or deployment, and not once altered', () => {
  const parts = sealed.split('.');
  const altered = parts.with(3, (parts[3][0] === 'A' ? 'B' : 'A') + parts[3].slice(1)).join('.');

  expect(() => sealer.open(sealed, 'rival/crm')).toThrow();
  expect(() => sealer.open(altered, 'acme/crm')).toThrow();
  expect(() => new Sealer(KEY, 'approval').open(sealed, 'acme/crm')).toThrow();
  expect(() => new Sealer('x'.repeat(32), 'connector').open(sealed, 'acme/crm')).toThrow(
    'master key',
  );
});
