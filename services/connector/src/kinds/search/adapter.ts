import type { SearchSetup } from '@toolgate/contracts/connector';
import { z } from 'zod';
import { fixedTool, READS, type FixedTool, type HttpClient, type HttpReply } from '../../adapter';
import { addressAt, providerAdapter, providerRefusal } from '../shared/key-provider';

const MAX_WORDS = 50;
const LAST_PAGE = 10;
const FRESHNESS = { day: 'pd', week: 'pw', month: 'pm', year: 'py' };

const Input = z.strictObject({
  query: z
    .string()
    .trim()
    .min(1)
    .max(400)
    .refine((query) => query.split(/\s+/).length <= MAX_WORDS, 'Use 50 words or fewer')
    .describe('Up to 50 words.'),
  count: z.int().min(1).max(20).default(10).describe('Results on a page.'),
  page: z.int().min(1).max(LAST_PAGE).default(1),
  within: z.enum(['day', 'week', 'month', 'year']).optional().describe('Only pages this recent.'),
  country: z
    .string()
    .regex(/^[A-Z]{2}$/)
    .optional()
    .describe('Where the results come from, such as DE.'),
});

interface Found {
  query?: { more_results_available?: boolean };
  web?: { results?: { title: string; url: string; description?: string; page_age?: string }[] };
}

/** Brave lists, for each of a plan's limits, what is left and the seconds until it is renewed. */
function withRetryAfter(reply: HttpReply): HttpReply {
  const numbersIn = (name: string): number[] => String(reply.headers[name]).split(',').map(Number);
  const remaining = numbersIn('x-ratelimit-remaining');
  const quotas = numbersIn('x-ratelimit-limit');
  const waits = numbersIn('x-ratelimit-reset').filter(
    (_, index) => remaining[index] === 0 && quotas[index] !== 0,
  );
  if (reply.status !== 429 || waits.length === 0) return reply;
  return { ...reply, headers: { ...reply.headers, 'retry-after': String(Math.max(...waits)) } };
}

function searchTool(client: HttpClient, setup: SearchSetup): FixedTool {
  return fixedTool({
    name: 'web_search',
    description: 'Search the web. Answers with the title, address and a snippet of each page.',
    input: Input,
    classification: READS,
    async run({ query, count, page, within, country }, call) {
      const parameters = new URLSearchParams({
        q: query,
        count: String(count),
        offset: String(page - 1),
        text_decorations: 'false',
        ...(within && { freshness: FRESHNESS[within] }),
        ...(country && { country }),
      });
      const path = addressAt(setup, `/res/v1/web/search?${parameters.toString()}`);
      const reply = await client.send({ path }, call);
      if (reply.status !== 200) throw providerRefusal(withRetryAfter(reply), 'detail');
      const found = reply.json<Found>();
      const results = (found.web?.results ?? []).map(({ title, url, description, page_age }) => ({
        title,
        url,
        snippet: description,
        date: page_age,
      }));
      const hasMore = found.query?.more_results_available === true && page < LAST_PAGE;
      return { results, next_page: hasMore ? page + 1 : null };
    },
  });
}

/** Brave's Web Search API. */
export const searchAdapter = providerAdapter<SearchSetup>({
  host: 'api.search.brave.com',
  headers: (key) => ({ 'x-subscription-token': key, accept: 'application/json' }),
  tool: searchTool,
});
