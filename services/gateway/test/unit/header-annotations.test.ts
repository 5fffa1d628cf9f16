import { withoutHeaderAnnotations } from '../../src/mcp/header-annotations';

test('annotations go at any depth, while an argument or a default of that name stays', () => {
  const schemaWith = (annotation) => ({
    properties: {
      'x-mcp-header': { type: 'string', ...annotation },
      default: { anyOf: [{ ...annotation }], default: { 'x-mcp-header': 'data' } },
    },
  });
  expect(withoutHeaderAnnotations(schemaWith({ 'x-mcp-header': 'Region' }))).toEqual(
    schemaWith({}),
  );
});
