import { hasUnspaced } from '@toolgate/text';
import { TITLE_WEIGHT, type Documents, type DocumentSet } from './store';
import { countPages, snippetOf, termsOf, unspacedPatternOf } from './text';

export interface Found {
  matches: number;
  results: { document_id: string; title: string; snippet: string; page: number; pages: number }[];
}

interface Match {
  document_id: string;
  score: number;
}

/** What the text index gives for one mention in a long text. */
const ONE_MENTION = 0.5;

function indexedMatchesOf(documents: Documents, set: DocumentSet, term: string): Promise<Match[]> {
  return documents
    .find({ shelf: set.id, $text: { $search: term } }, { batchSize: set.documents })
    .project<Match>({ _id: 0, document_id: 1, score: { $meta: 'textScore' } })
    .toArray();
}

function unspacedMatchesOf(documents: Documents, set: DocumentSet, term: string): Promise<Match[]> {
  const regex = unspacedPatternOf(term);
  const holds = { $regex: regex, $options: 'i' };
  const isInTitle = { $regexMatch: { input: '$title', regex, options: 'i' } };
  const score = { $cond: [isInTitle, TITLE_WEIGHT * ONE_MENTION, ONE_MENTION] };
  return documents
    .find({ shelf: set.id, is_unspaced: true, $or: [{ title: holds }, { text: holds }] })
    .project<Match>({ _id: 0, document_id: 1, score })
    .toArray();
}

async function matchesOf(documents: Documents, set: DocumentSet, term: string): Promise<Match[]> {
  const found = await Promise.all([
    unspacedMatchesOf(documents, set, term),
    hasUnspaced(term) ? [] : indexedMatchesOf(documents, set, term),
  ]);
  return [...new Map(found.flat().map((match) => [match.document_id, match])).values()];
}

/** BM25's inverse document frequency. */
function rarity(matches: number, documents: number): number {
  return Math.log(1 + (Math.max(documents - matches, 0) + 0.5) / (matches + 0.5));
}

/** Repeating a word must not outweigh having a rarer one. */
function saturated(score: number): number {
  return score / (score + ONE_MENTION);
}

/** MongoDB's own score takes no account of how rare a word is, so each is looked up alone. */
export async function search(
  documents: Documents,
  set: DocumentSet,
  { query, limit }: { query: string; limit: number },
): Promise<Found> {
  const scores = new Map<string, number>();
  const weights = new Map<string, number>();
  for (const term of termsOf(query)) {
    const matches = await matchesOf(documents, set, term);
    const weight = rarity(matches.length, set.documents);
    if (matches.length > 0) weights.set(term, weight);
    for (const { document_id, score } of matches) {
      scores.set(document_id, (scores.get(document_id) ?? 0) + weight * saturated(score));
    }
  }

  const best = [...scores]
    .sort(([leftId, left], [rightId, right]) => right - left || (leftId < rightId ? -1 : 1))
    .slice(0, limit)
    .map(([id]) => id);
  const stored = await documents.find({ shelf: set.id, document_id: { $in: best } }).toArray();
  const results = stored
    .sort((left, right) => best.indexOf(left.document_id) - best.indexOf(right.document_id))
    .map(({ document_id, title, text }) => ({
      document_id,
      title,
      ...snippetOf(text, weights),
      pages: countPages(text),
    }));
  return { matches: scores.size, results };
}
