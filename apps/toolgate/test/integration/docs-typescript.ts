// Type-checks the manual's TypeScript examples against the client's source.
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT, textOf } from './manual';

/** Only what the package exports can be imported. */
function clientPaths() {
  const { exports } = JSON.parse(textOf('libs/client/package.json'));
  return Object.fromEntries(
    Object.keys(exports).map((entry) => [
      join('@toolgate/client', entry),
      [`./libs/client/src/${entry === '.' ? 'index' : entry}.ts`],
    ]),
  );
}

/** A page's examples as one module, with each on the line that it has on the page. */
function moduleOf(page: string) {
  let isInside = false;
  const lines = page.split('\n').map((line) => {
    if (!line.trim().startsWith('```')) return isInside ? line : '';
    isInside = line.trim() === '```ts';
    return '';
  });
  return lines.join('\n');
}

/** Takes the text of pages by their names, and gives the faults of each. */
export function typeFaultsOf(pages: Record<string, string>) {
  const { compilerOptions: base } = JSON.parse(textOf('tsconfig.base.json'));
  const settings = {
    ...base,
    paths: { ...base.paths, ...clientPaths() },
    moduleDetection: 'force',
  };
  const { options } = ts.parseJsonConfigFileContent({ compilerOptions: settings }, ts.sys, ROOT);
  const fileOf = (name: string) => join(ROOT, `${name}.ts`);
  const modules = new Map(
    Object.entries(pages).map(([name, text]) => [fileOf(name), moduleOf(text)]),
  );
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => modules.get(path) ?? ts.sys.readFile(path);
  host.getCurrentDirectory = () => ROOT;
  const program = ts.createProgram([...modules.keys()], options, host);

  function faultsOf(name: string) {
    const file = program.getSourceFile(fileOf(name));
    return ts.getPreEmitDiagnostics(program, file).map(({ start = 0, messageText }) => {
      const line = file.getLineAndCharacterOfPosition(start).line + 1;
      return `${name}:${line}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
    });
  }

  return Object.fromEntries(Object.keys(pages).map((name) => [name, faultsOf(name)]));
}
