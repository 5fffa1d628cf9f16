// Reads the manual's pages: their links, headings, examples and command lines.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));

const FENCED = /^ *```(\w*)\n(.*?)^ *```$/gms;

export const PAGES = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));

export const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');

const proseOf = (page: string) => textOf(page).replace(FENCED, '');

export function blocksIn(text: string, language: string) {
  return [...text.matchAll(FENCED)].filter((block) => block[1] === language).map((it) => it[2]);
}

export function spansOf(page: string) {
  return [...proseOf(page).matchAll(/`([^`]+)`/g)].map(([, code]) => code);
}

export function relativeLinksOf(page: string) {
  const prose = proseOf(page).replace(/`[^`]+`/g, '');
  const targets = [...prose.matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => target);
  return targets.filter((target) => !/^\w+:/.test(target));
}

/** As GitHub makes them. */
export function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

export function shellLinesIn(text: string) {
  const lines = blocksIn(text, 'sh').flatMap((block) => block.replaceAll('\\\n', '').split('\n'));
  return lines.filter((line) => line.trim() !== '');
}

/** The words before any comment, pipe or redirection. A `<place holder>` is one word. */
export function wordsOf(line: string) {
  const words = line.match(/(?:'[^']*'|"[^"]*"|<\w[^>]*>|\S)+/g) ?? [];
  const end = words.findIndex((word) => /^(#|\||>|&&)/.test(word));
  return words.slice(0, end < 0 ? undefined : end).map((it) => it.replace(/^(['"])(.*)\1$/, '$2'));
}

/** The arguments that a line gives `toolgate`, however it is launched, if it does. */
export function toolgateArguments(line: string) {
  const words = wordsOf(line);
  if (words[0] === 'npm' && words[1] === 'start') return ['start', ...words.slice(3)];
  // Helm and kubectl take the word as a name.
  if (['helm', 'kubectl'].includes(words[0])) return undefined;
  const at = words.findIndex((word) => word === 'toolgate' || word === 'dist/toolgate.js');
  return at < 0 ? undefined : words.slice(at + 1).filter((word) => word !== '…');
}

/** Tries everything that `find` gives for each page, and names the place of each that throws. */
export async function faultsOf(
  find: (page: string) => string[],
  check: (found: string, page: string) => unknown,
) {
  const all = PAGES.flatMap((page) => find(page).map((found) => ({ page, found })));
  expect(all).not.toEqual([]);
  const faults: string[] = [];
  for (const { page, found } of all) {
    try {
      await check(found, page);
    } catch (error) {
      faults.push(`${page}: ${found}: ${error.message}`);
    }
  }
  return faults;
}
