import { z } from 'zod';
import type { Received, Reply } from './local-server';

export const SEARCH_KEY = 'BSA-marked-search-key';
export const MODEL_KEY = 'sk-ant-marked-model-key';

const SearchQuery = z.strictObject({
  q: z
    .string()
    .min(1)
    .max(400)
    .refine((q) => q.split(/\s+/).length <= 50),
  count: z.coerce.number().int().min(1).max(20).default(20),
  offset: z.coerce.number().int().min(0).max(9).default(0),
  freshness: z.enum(['pd', 'pw', 'pm', 'py']).optional(),
  country: z.string().length(2).optional(),
  text_decorations: z.enum(['true', 'false']).optional(),
});

const PAGES = ['one', 'two', 'three'].map((title) => ({
  title,
  url: `https://${title}.example`,
  description: `About ${title}`,
}));

/** Brave's Web Search API. The query `busy` finds the limit for this second used up. */
export function brave({ method, url, headers }: Received): Reply {
  const refuse = (status: number, code: string, detail: string, more = {}): Reply => [
    status,
    { type: 'ErrorResponse', error: { status, code, detail } },
    more,
  ];
  if (`${method} ${url.pathname}` !== 'GET /res/v1/web/search') return [404];
  if (headers['x-subscription-token'] !== SEARCH_KEY) {
    return refuse(422, 'SUBSCRIPTION_TOKEN_INVALID', 'The subscription token is invalid.');
  }
  const { data } = SearchQuery.safeParse(Object.fromEntries(url.searchParams));
  if (!data) return refuse(422, 'VALIDATION', 'Unable to validate request parameter(s)');
  if (data.q === 'busy') {
    return refuse(429, 'RATE_LIMITED', 'Rate limit exceeded.', {
      'x-ratelimit-limit': '1, 15000',
      'x-ratelimit-remaining': '0, 1000',
      'x-ratelimit-reset': '1, 1419704',
    });
  }
  const end = (data.offset + 1) * data.count;
  const query = { original: data.q, more_results_available: end < PAGES.length };
  return [200, { type: 'search', query, web: { results: PAGES.slice(end - data.count, end) } }];
}

const MessageRequest = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1),
  system: z.string().optional(),
  messages: z.tuple([z.strictObject({ role: z.literal('user'), content: z.string().regex(/\S/) })]),
});

/** Anthropic's Messages API. It repeats the prompt and its key; the prompt `busy` overloads it. */
export function anthropic({ method, url, headers, body }: Received): Reply {
  const refuse = (status: number, type: string, message: string): Reply => [
    status,
    { type: 'error', error: { type, message } },
  ];
  if (`${method} ${url.pathname}` !== 'POST /v1/messages') return [404];
  if (headers.authorization !== `Bearer ${MODEL_KEY}`) {
    return refuse(401, 'authentication_error', 'Invalid key');
  }
  const { data } = MessageRequest.safeParse(JSON.parse(body));
  if (!data || headers['anthropic-version'] !== '2026-10-21') {
    return refuse(400, 'invalid_request_error', 'Invalid request');
  }
  if (!data.model.startsWith('claude-')) {
    return refuse(404, 'not_found_error', `model: ${data.model}`);
  }
  const [{ content: prompt }] = data.messages;
  if (prompt === 'busy') return refuse(529, 'overloaded_error', 'Overloaded');
  const content = [
    { type: 'thinking', thinking: 'Hm.', signature: 's' },
    { type: 'text', text: `${prompt} ${MODEL_KEY}` },
  ];
  const usage = { input_tokens: 3, output_tokens: 4 };
  return [
    200,
    {
      type: 'message',
      role: 'assistant',
      model: data.model,
      content,
      stop_reason: 'end_turn',
      usage,
    },
  ];
}
