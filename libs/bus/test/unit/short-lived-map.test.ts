import { ShortLivedMap } from '../../src';

test('an entry outlasts any number of others that come and go', () => {
  const map = new ShortLivedMap();
  map.set('kept', 'first');
  for (let key = 0; key < 200; key += 1) {
    map.set(key, key);
    map.delete(key - 1);
  }
  expect([map.get('kept'), map.get(198), map.size]).toEqual(['first', undefined, 2]);
  expect(map.values()).toEqual(['first', 199]);
});
