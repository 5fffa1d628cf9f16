import { withoutHeaderMarks } from '../../src/mcp/header-marks';

test('marks go at any depth, while an argument or a default of that name stays', () => {
  const schemaWith = (mark) => ({
    properties: {
      'x-mcp-header': { type: 'string', ...mark },
      default: { anyOf: [{ ...mark }], default: { 'x-mcp-header': 'data' } },
    },
  });
  expect(withoutHeaderMarks(schemaWith({ 'x-mcp-header': 'Region' }))).toEqual(schemaWith({}));
});
