import { hasUnspaced, UNSPACED, wordsInRun } from '@toolgate/text';

const PAGE_CHARACTERS = 8000;

const MAX_TERMS = 16;
const SNIPPET_CHARACTERS = 300;
const SNIPPET_LEAD = 60;
const MAX_HITS = 2000;
const SEARCH_BACK = 500;

/** The words of a query. Punctuation goes, so nothing in it is taken for an operator. */
export function termsOf(query: string): string[] {
  const runs = query.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  return [...new Set(runs.flatMap(wordsInRun))].slice(0, MAX_TERMS);
}

/** Finds a term where no space sets it apart, and the index therefore does not have it. */
export function unspacedPatternOf(term: string): string {
  if (hasUnspaced(term)) return term;
  const [start, end] = [String.raw`(?<![\p{L}\p{N}])`, String.raw`(?![\p{L}\p{N}])`];
  return `(?<=${UNSPACED})${term}(?:${end}|(?=${UNSPACED}))|${start}${term}(?=${UNSPACED})`;
}

/** Near enough to the index's stems to find again the words that it matched. */
function stemOf(term: string): string {
  return term.replace(/(?<=.{3})(ies|ing|ed|es|s|e|y)$/, '');
}

/** The place nearest before `index` that splits no word, or at least no character. */
function cutBefore(text: string, index: number, reach: number): number {
  if (index <= 0 || index >= text.length) return Math.min(Math.max(index, 0), text.length);
  const from = Math.max(index - reach, 0);
  const near = text.slice(from, index);
  const gap = near.includes('\n') ? near.lastIndexOf('\n') : near.lastIndexOf(' ');
  if (gap >= 0) return from + gap + 1;
  return /[\uDC00-\uDFFF]/.test(text.charAt(index)) ? index - 1 : index;
}

function startOfPage(text: string, page: number): number {
  return cutBefore(text, (page - 1) * PAGE_CHARACTERS, SEARCH_BACK);
}

export function countPages(text: string): number {
  return Math.ceil(text.length / PAGE_CHARACTERS);
}

export function pageIn(text: string, page: number): string {
  return text.slice(startOfPage(text, page), startOfPage(text, page + 1));
}

/** Where the passage starts whose different terms weigh most. */
function bestPlace(text: string, weights: Map<string, number>): number {
  const hits = [...weights].flatMap(([term, weight]) => {
    const pattern = new RegExp(
      `(?<![\\p{L}\\p{N}])${stemOf(term)}|${unspacedPatternOf(term)}`,
      'giu',
    );
    const own = [];
    for (const { index } of text.matchAll(pattern)) {
      if (own.push({ index, term, weight }) === MAX_HITS) break;
    }
    return own;
  });
  hits.sort((left, right) => left.index - right.index);

  let best = { index: 0, weight: 0 };
  for (const [first, { index }] of hits.entries()) {
    const near = new Map<string, number>();
    const end = index + SNIPPET_CHARACTERS - SNIPPET_LEAD;
    for (let next = first, hit; (hit = hits[next]) && hit.index < end; next += 1) {
      near.set(hit.term, hit.weight);
    }
    const weight = [...near.values()].reduce((sum, each) => sum + each, 0);
    if (weight > best.weight) best = { index, weight };
  }
  return best.index;
}

export function snippetOf(
  text: string,
  weights: Map<string, number>,
): { snippet: string; page: number } {
  const place = bestPlace(text, weights);
  const start = cutBefore(text, place - SNIPPET_LEAD, 20);
  const end = cutBefore(text, start + SNIPPET_CHARACTERS, 20);
  const words = text.slice(start, end).replace(/\s+/g, ' ').trim();
  const roughPage = Math.floor(place / PAGE_CHARACTERS) + 1;
  return {
    snippet: `${start > 0 ? '…' : ''}${words}${end < text.length ? '…' : ''}`,
    page: place >= startOfPage(text, roughPage + 1) ? roughPage + 1 : roughPage,
  };
}
