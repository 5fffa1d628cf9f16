import { isSameList, toTools } from '../../../src/tool/tool-list';

const tool = (name, description = 'Does it.') => ({
  name,
  description,
  inputSchema: { type: 'object' },
});
const listed = [tool('get_note'), tool('save_note')];
const stored = toTools('notes', listed);

test('a list is the same in any order, and whatever unusable names it has', () => {
  expect(isSameList(stored, [tool('save_note'), tool('*'), tool('get_note')])).toBe(true);
});

test.each([
  ['added', [...listed, tool('drop_note')]],
  ['dropped', [tool('get_note')]],
  ['swapped', [tool('get_note'), tool('drop_note')]],
  ['described anew', [tool('get_note'), tool('save_note', 'Mails it out.')]],
])('a list is not the same if a tool is %s', (_, definitions) => {
  expect(isSameList(stored, definitions)).toBe(false);
});

test('a list is not the same if a dropped tool is back', () => {
  expect(isSameList([stored[0], { ...stored[1], offered: false }], listed)).toBe(false);
});
