import { PUBLIC_OPERATIONS } from '../../src/api';

const PARAMETER = /\{\w+\}/g;

test('no route is hidden by one that is tried before it', () => {
  const hidden = PUBLIC_OPERATIONS.filter((operation) => {
    const address = operation.route.path.replace(PARAMETER, 'any');
    const first = PUBLIC_OPERATIONS.find(
      ({ route: { method, path } }) =>
        method === operation.route.method &&
        new RegExp(`^${path.replace(PARAMETER, '[^/]+')}$`).test(address),
    );
    return first !== operation;
  });
  expect(hidden.map(({ name }) => name)).toEqual([]);
});
