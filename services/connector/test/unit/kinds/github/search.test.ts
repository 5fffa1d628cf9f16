import { Reach } from '../../../../src/kinds/github/reach';

test.each([
  'ORG:rival',
  'a (repo:rival/x)',
  '-org:acme',
  'a OR b',
  'user:rival',
  '"a',
  '"\\" "org:rival "\\""',
])('the GitHub search %j is refused', (terms) =>
  expect(() => new Reach({ organisations: ['acme'] }).search(terms, {})).toThrow('takes no'),
);

test('a GitHub search may hold such words in quotes, and a plain "or"', () => {
  const { q } = new Reach({ organisations: ['Acme'] }).search('"org:x OR y" this or that', {});
  expect(q).toBe('org:acme "org:x OR y" this or that');
});
