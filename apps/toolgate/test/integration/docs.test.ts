import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryDirectory } from '@toolgate/testing';
import type { Command } from 'commander';
import { toolgateProgram } from '../../src/program';
import { start, stopEverything, toolgate, type Started } from './command';
import {
  anchorsOf,
  faultsOf,
  PAGES,
  relativeLinksOf,
  ROOT,
  shellLinesIn,
  spansOf,
  textOf,
  toolgateArguments,
  wordsOf,
} from './manual';

const { scripts } = JSON.parse(textOf('package.json'));

describe('links', () => {
  function follow(link: string, page: string) {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) throw new Error('no such file');
    if (anchor && !anchorsOf(target).includes(anchor)) throw new Error('no such heading');
  }

  test('every relative link and anchor resolves', async () => {
    expect(await faultsOf(relativeLinksOf, follow)).toEqual([]);
  });

  test('the README lists every page', () => {
    const pages = PAGES.filter((page) => page.startsWith('docs/'));
    const listed = relativeLinksOf('README.md');
    expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
  });
});

test('every `npm run` names a script', async () => {
  const runs = (page: string) => textOf(page).match(/npm run (-s )?[\w:-]+( --prefix \S+)?/g) ?? [];
  const faults = await faultsOf(runs, (run) => {
    const [, name, folder = '.'] = /^npm run (?:-s )?(\S+)(?: --prefix (\S+))?$/.exec(run);
    expect(Object.keys(JSON.parse(textOf(`${folder}/package.json`)).scripts)).toContain(name);
  });
  expect(faults).toEqual([]);
});

describe('command lines', () => {
  const program = toolgateProgram();

  /** Keeps each definition, and replaces its action with a look for the flags that it requires. */
  (function disarm(command: Command) {
    command.exitOverride().configureOutput({ writeOut: () => {}, writeErr: () => {} });
    command.commands.forEach(disarm);
    if (command.commands.length > 0) return;
    command.action(() => {
      const missing = command.options
        .filter((flag) => flag.description.endsWith('Required.') && !flag.name().includes('.'))
        .find((flag) => command.getOptionValue(flag.attributeName()) === undefined);
      if (missing) command.error(`${missing.long} is required`, { code: 'missingFlag' });
    });
  })(program);

  // The place holders whose form is checked while parsing.
  const SAMPLES = { '<key>': '0'.repeat(64), '<mark>': `1:${'0'.repeat(64)}` };

  function parseLine(line: string, allowed: string[] = []) {
    const args = toolgateArguments(line).map((word) => SAMPLES[word] ?? word);
    // The program knows this flag only when it is made for it.
    if (args.join() === '--version') return;
    try {
      program.parse(args, { from: 'user' });
    } catch (error) {
      if (!['commander.helpDisplayed', ...allowed].includes(error.code)) throw error;
    }
  }

  test('each one in an example is whole', async () => {
    const lines = (page: string) => shellLinesIn(textOf(page)).filter(toolgateArguments);
    expect(await faultsOf(lines, (line) => parseLine(line))).toEqual([]);
  });

  test('each one in a sentence parses, though it may stop short', async () => {
    const spans = (page: string) => spansOf(page).filter((it) => /^(npx )?toolgate\s/.test(it));
    const short = [
      'commander.help',
      'commander.missingArgument',
      'commander.missingMandatoryOptionValue',
      'commander.optionMissingArgument',
      'missingFlag',
    ];
    expect(await faultsOf(spans, (span) => parseLine(span, short))).toEqual([]);
  });

  test.each([
    ['toolgate agents lst', /unknown command/],
    ['toolgate agents list --colour', /unknown option/],
    ['toolgate approve', /missing required argument/],
    ['toolgate agents create', /--id is required/],
  ])('`%s` would be caught', (line, fault) => expect(() => parseLine(line)).toThrow(fault));
});

describe('a new user’s commands, in order', () => {
  const cwd = temporaryDirectory();
  const env: Record<string, string> = {};
  let running: Started;
  let printed = '';

  afterAll(stopEverything);

  /** What the reader would copy from the output so far. */
  function fillIn(word: string) {
    return word
      .replace(/<key of (\w+)>/, (_, agent) => running.secrets[agent])
      .replace('<approval id>', () => /^(\S+) \(pending\)/m.exec(printed)[1])
      .replace('<call id>', () => /toolgate calls get (\S+)/.exec(printed)[1]);
  }

  async function run(line: string) {
    const words = wordsOf(line).map(fillIn);
    if (words[0] === 'export') return Object.assign(env, Object.fromEntries([words[1].split('=')]));

    // Of a script, this leaves out the step that installs and builds: `npm test` has done that.
    const command = words[0] === 'npm' ? scripts[words.at(-1)].split(' && ').at(-1) : line;
    const args = toolgateArguments(command).map(fillIn);
    if (args[0] === 'start') return (running ??= await start(cwd));

    // With no terminal to ask at, the owner's token goes in a flag.
    const flags =
      words[0] === 'npm' ? [] : ['--url', running.url, '--token', running.secrets.owner];
    const ended = await toolgate([...args, ...flags], { cwd, env });
    const code = Number(/# exits with (\d)/.exec(line)?.[1] ?? 0);
    if (ended.code !== code) {
      throw new Error(`${line} exited with ${ended.code}:\n${ended.stdout}${ended.stderr}`);
    }
    printed += ended.stdout;
  }

  test('the README’s first screen starts Toolgate and plays the demo', async () => {
    const [firstScreen] = textOf('README.md').split('\n## ');
    for (const line of shellLinesIn(firstScreen)) await run(line);
    expect((await fetch(`${running.url}/readyz`)).status).toBe(200);
    expect(printed).toMatch(/approv/i);
  }, 180_000);

  test('Getting started does what it says', async () => {
    printed = '';
    for (const line of shellLinesIn(textOf('docs/getting-started.md'))) await run(line);
    expect(printed).toContain('Hello from the sandbox');
    expect(readFileSync(join(cwd, 'sandbox/hi.txt'), 'utf8')).toBe('Hello');
    expect(readFileSync(join(cwd, 'sandbox/plan.txt'), 'utf8')).toBe('Ship it');
    expect(existsSync(join(cwd, 'sandbox/old.txt'))).toBe(false);
  }, 180_000);
});
