import type { ToolgateClient } from '@toolgate/client';
import { addDocument, createConnection } from '@toolgate/contracts/connector';

const SIZES = [1000, 10_000];
const WORDS_EACH = 300;
const VOCABULARY = 50_000;
const SEARCHES = 21;

const wordOfRank = (rank: number): string => `w${rank}x`;

/** Ranks in the vocabulary. The first word is in every document. */
const QUERIES = {
  'rare words': [5000, 20_000],
  'mixed words': [30, 300, 3000],
  'commonest word': [1],
};

let seed = 1;

/** Words fall off with their rank as in real text (Zipf's law). */
function nextWord(): string {
  seed = (seed * 48_271) % 2_147_483_647;
  return wordOfRank(Math.floor(VOCABULARY ** (seed / 2_147_483_647)));
}

async function timeSearches(agent: ToolgateClient, query: string): Promise<string> {
  const times: number[] = [];
  let matches: unknown;
  for (let round = 0; round < SEARCHES; round += 1) {
    const startedAt = performance.now();
    const { result, error } = await agent.call('kb__search', { query });
    times.push(performance.now() - startedAt);
    matches = (result?.structuredContent as { matches?: number } | undefined)?.matches;
    if (!matches) throw new Error(`"${query}" found nothing. ${error?.why ?? ''}`);
  }
  const median = times.sort((left, right) => left - right)[SEARCHES >> 1] ?? 0;
  return `${matches as number} matches, median ${median.toFixed(0)} ms`;
}

export async function measureSearch(owner: ToolgateClient, agent: ToolgateClient): Promise<void> {
  await owner.run(createConnection, { id: 'kb', knowledge_base: {} });
  let added = 0;
  for (const size of SIZES) {
    for (; added < size; added += 1) {
      const text = Array.from({ length: WORDS_EACH }, nextWord).join(' ');
      await owner.run(addDocument, { id: 'kb', title: `Document ${added}`, text });
    }
    for (const [name, ranks] of Object.entries(QUERIES)) {
      const query = ranks.map(wordOfRank).join(' ');
      console.log(`${size} documents, ${name}: ${await timeSearches(agent, query)}`);
    }
  }
}
