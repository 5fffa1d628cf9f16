import { asLiteral, spellingsOf } from '../../adapter';
import type { McpTarget } from './target';

const MAX_DETAIL_CHARACTERS = 1000;

/** A shorter piece of an address, such as `v1`, would match ordinary words. */
const MIN_PIECE_CHARACTERS = 8;

/** Makes a server's words fit for a detail or a log: one short line without secrets. */
export type Scrub = (text: string) => string;

export function createScrub(target: McpTarget): Scrub {
  const hidden = 'url' in target ? privatePartsOf(target.url) : [];
  const longestFirst = [...new Set(hidden.flatMap(spellingsOf))]
    .filter((spelling) => spelling !== '')
    .sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(asLiteral).join('|') || '(?!)', 'g');

  return (text) => {
    // Secrets are hidden before the text is shortened, or the cut could leave half of one.
    const clean = target.hide(text).replace(pattern, '[hidden]');
    const short =
      clean.length > MAX_DETAIL_CHARACTERS ? `${clean.slice(0, MAX_DETAIL_CHARACTERS)}…` : clean;
    return short.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  };
}

/** Some vendors put the key in the path or the query. */
function privatePartsOf(address: string): string[] {
  if (!URL.canParse(address)) return [];
  const { pathname, search, searchParams } = new URL(address);
  const pieces = [...pathname.split('/'), ...searchParams.values()];
  const longPieces = pieces.filter((piece) => piece.length >= MIN_PIECE_CHARACTERS);
  return [pathname === '/' ? '' : pathname, search, ...longPieces];
}
