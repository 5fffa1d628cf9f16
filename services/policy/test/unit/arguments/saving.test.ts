import { findSavingArguments, isGiven } from '../../../src/arguments/saving';

const saves = (properties, args, { root = {}, about = '' } = {}) =>
  findSavingArguments({ properties, ...root }, about).some((found) => isGiven(found, args));
const savesWith = (name, description) =>
  saves({ [name]: { type: 'string', description } }, { [name]: 'a.txt' });

test.each([
  ['filename', 'Save the report under this name instead of returning it.'],
  ['filename', 'Name of the file to write.'],
  ['path', 'Where to store the picture.'],
  ['path', 'If given, the rows will be written here.'],
  ['filePath', 'Output file. Leave it out to get the text.'],
  ['file', 'Exports the table to this file.'],
  ['directory', 'The folder in which attachments are saved.'],
  ['target', 'Local path to download the object to.'],
  ['har', 'Path to dump the traffic to.'],
  ['output', 'A file for saving the trace.'],
  ['output_path', 'Overwrites an existing one.'],
  ['output_path', 'Must be in an existing directory.'],
  ['outputFile', 'Path of the file. An existing file is replaced.'],
  ['output_file', 'File for the filtered rows.'],
  ['save_path', 'Optional. Used to retrieve the file later.'],
  ['output', 'Path to the file.'],
  ['output', 'Where to write the result.'],
  ['path', 'Path of the output file.'],
  ['path', 'Where to put the file.'],
  ['path', 'Path for the generated report.'],
  ['path', 'If not empty, save the result to this file.'],
  ['filename', 'Name for the saved picture.'],
  ['local_path', 'Where to download the file.'],
  ['result_file', 'Results are stored in this file.'],
  ['report', 'If set, the report is written to this file.'],
  ['picture', 'Also take a picture and save it at this path.'],
  ['file', 'Redirect the rows to this file.'],
  ...'outputPath output_file outfile out-dir save_as saveTo savePath destination_path downloadDir'
    .split(' ')
    .map((name) => [name, undefined]),
])('%s (%s) saves a file', (name, description) => {
  expect(savesWith(name, description)).toBe(true);
});

test.each([
  ['path', undefined],
  ['filename', undefined],
  ['path', 'The file to read.'],
  ['path', 'The file to download.'],
  ['path', 'Path of a trace that was saved earlier.'],
  ['path', 'The file to inspect. It is never written to, and nothing will be saved.'],
  ['filename', 'Only attachments with this name.'],
  ['filename', 'Filter by the name of the output file.'],
  ['folder', 'Where the documents are stored.'],
  ['output_file', 'Which output file to read.'],
  ['output_file_id', 'The id of the batch’s result.'],
  ['output_format', 'The format of the reply.'],
  ['destination', 'The city to fly to.'],
  ['saved_search', 'The saved search to run.'],
  ['store', 'The shop’s name.'],
  ['store_path', 'Path of the vector store.'],
  ['outlookFolder', undefined],
  ['outline_file', 'The outline.'],
  ['has_output_file', undefined],
  ['output', 'File format: json or text.'],
  ['output_dir', 'The build output directory to scan.'],
  ['directory', 'Folder to search. Files that are written by the build are skipped.'],
  ['directory', 'Lists the notes that are stored in this folder.'],
  ['path', 'Path within the repository, store or bucket.'],
  ['query', 'What to look for. Long results are saved to a file by the client.'],
])('%s (%s) does not', (name, description) => {
  expect(savesWith(name, description)).toBe(false);
});

test('only a value that asks for a file does', () => {
  const properties = {
    save: { type: 'boolean', description: 'Save the page as a file.' },
    outputPath: {},
    output: { enum: ['inline', 'file'] },
    kind: { enum: ['file', 'folder'] },
    destination: { oneOf: [{ const: 'reply' }, { const: 'disk' }] },
  };
  const asking = [{ save: true }, { output: 'file' }, { outputPath: ['a'] }, { OUTPUTPATH: 'a' }];
  const others = [{}, { save: false }, { output: 'inline' }, { kind: 'file' }];
  for (const args of [...asking, { destination: 'disk' }, { outputPath: 1 }]) {
    expect(saves(properties, args)).toBe(true);
  }
  for (const args of [...others, { outputPath: null }, { outputPath: '' }]) {
    expect(saves(properties, args)).toBe(false);
  }
});

test('it is found in lists, choices and references, also those that go round', () => {
  const page = { properties: { file: { description: 'Where to save it.' }, next: { $ref: '#' } } };
  const properties = { pages: { items: { anyOf: [{ $ref: '#/$defs/page' }, { type: 'null' }] } } };
  const root = { $defs: { page } };
  expect(saves(properties, { pages: [null, { file: 'a' }] }, { root })).toBe(true);
  expect(saves(properties, { pages: [{}], file: 'a' }, { root })).toBe(false);
});

test('an argument may be described in its tool’s text', () => {
  const about =
    'Draws a chart.\n\nArgs:\n    source: The file to read.\n    path (str): Where to save it.';
  expect(saves({ source: {}, path: {} }, { path: 'a' }, { about })).toBe(true);
  expect(saves({ source: {}, path: {} }, { source: 'a' }, { about })).toBe(false);
});
