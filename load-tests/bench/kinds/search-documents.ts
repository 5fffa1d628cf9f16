import type { ToolgateClient } from '@toolgate/client';
import { addDocument, createConnection } from '@toolgate/contracts/connector';
import { median, report, whole } from '../../shared/figures';
import { seeded } from '../../shared/seeded';
import type { Toolgate } from '../../shared/targets/toolgate';
import { timeEach } from '../../shared/timing';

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

const random = seeded(1);

/** Words fall off with their rank as in real text (Zipf's law). */
const nextWord = (): string => wordOfRank(Math.floor(VOCABULARY ** random()));

async function timeSearches(agent: ToolgateClient, query: string): Promise<string> {
  let matches: number | undefined;
  const times = await timeEach(SEARCHES, async () => {
    const { result, error } = await agent.call('kb__search', { query });
    matches = (result?.structuredContent as { matches?: number } | undefined)?.matches;
    if (!matches) throw new Error(`"${query}" found nothing. ${error?.why ?? ''}`);
  });
  return `${matches} matches, median ${whole(median(times))} ms`;
}

export async function measureSearch({ owner, agent }: Toolgate): Promise<void> {
  await owner.run(createConnection, { id: 'kb', knowledge_base: {} });
  let added = 0;
  for (const size of SIZES) {
    for (; added < size; added += 1) {
      const text = Array.from({ length: WORDS_EACH }, nextWord).join(' ');
      await owner.run(addDocument, { id: 'kb', title: `Document ${added}`, text });
    }
    for (const [name, ranks] of Object.entries(QUERIES)) {
      const query = ranks.map(wordOfRank).join(' ');
      report(`${size} documents, ${name}`, await timeSearches(agent, query));
    }
  }
}
