/**
 * A character of a script that sets no space between words, or joins endings to them: Thai, Lao,
 * Burmese, Khmer, kana, Han and Hangul. JavaScript and MongoDB read this pattern alike.
 */
export const UNSPACED =
  '[\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF\u3040-\u30FF\u3400-\u9FFF\uAC00-\uD7A3\uF900-\uFAFF\uFF66-\uFF9F\u{20000}-\u{3134F}]';

const HAS_UNSPACED = new RegExp(UNSPACED, 'u');

let segmenter: Intl.Segmenter | undefined;

export const hasUnspaced = (text: string): boolean => HAS_UNSPACED.test(text);

/** The words in a run of letters, by Unicode's dictionaries where its script has no spaces. */
export function wordsInRun(run: string): string[] {
  if (!hasUnspaced(run)) return [run];
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  return [...segmenter.segment(run)].map(({ segment }) => segment);
}
