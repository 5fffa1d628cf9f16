import { ROUTING_ORDER } from '../../src/api';

const PARAMETER = /\{\w+\}/g;

test('no route is hidden by one that is tried before it', () => {
  const hidden = ROUTING_ORDER.filter((operation) => {
    const address = operation.route.path.replace(PARAMETER, 'any');
    const first = ROUTING_ORDER.find(
      ({ route: { method, path } }) =>
        method === operation.route.method &&
        new RegExp(`^${path.replace(PARAMETER, '[^/]+')}$`).test(address),
    );
    return first !== operation;
  });
  expect(hidden.map(({ name }) => name)).toEqual([]);
});
