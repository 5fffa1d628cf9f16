import type { DirectoryEntry, EndpointAddress } from '@toolgate/contracts/billing';
import type { Page } from '@toolgate/contracts/operation';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { z } from 'zod';
import {
  CallFailure,
  failureOfReply,
  MIB,
  objectIn,
  type CallScope,
  type HttpClient,
} from '../../adapter';
import { MonidRun } from './run';

/** A result holds the output twice, once as text. */
export const MAX_OUTPUT_BYTES = 24 * MIB;
const MAX_DESCRIPTION_LENGTH = 1000;

/** Within the time that billing waits for the connector. */
const QUESTION_MS = 8 * SECOND_MS;

const Text = z.string().catch('');
const Cursor = z.string().nullish();

const Inspection = z.object({
  description: Text,
  price: z.unknown().optional(),
  input: z.record(z.string(), z.unknown()).nullish(),
});
export type Inspection = z.infer<typeof Inspection>;

const RunList = z.object({
  items: z.array(
    z.object({
      runId: z.string(),
      provider: z.string(),
      endpoint: z.string(),
      createdAt: z.string().transform(Date.parse),
    }),
  ),
  cursor: Cursor,
});
export type ListedRun = z.infer<typeof RunList>['items'][number];

const Card = z.object({
  provider: z.string(),
  endpoint: z.string(),
  displayName: Text,
  displayDescription: Text,
  categories: z.array(z.string()).catch([]),
  price: z.unknown().optional(),
});
const Catalogue = z.object({ items: z.array(Card.nullable().catch(null)), cursor: Cursor });

const OwnError = z.object({ code: z.number(), message: z.string() });

function pagePath(path: string, cursor: string | undefined): string {
  return `${path}?${new URLSearchParams({ limit: '100', ...(cursor && { cursor }) })}`;
}

function read<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { data } = schema.safeParse(value);
  if (data !== undefined) return data;
  throw new CallFailure({ kind: 'errored', detail: 'Monid’s answer is not in a known form.' });
}

/** Monid's HTTP API. Its failures are thrown as `CallFailure`. */
export class MonidApi {
  constructor(private readonly http: HttpClient) {}

  async checkKey(): Promise<void> {
    await this.http.request({ path: '/v1/auth/whoami' });
  }

  async inspect({ provider, endpoint }: EndpointAddress): Promise<Inspection> {
    const request = { method: 'POST', path: '/v1/inspect', json: { provider, endpoint } };
    const reply = await this.http.request(request, { deadline: Date.now() + QUESTION_MS });
    return read(Inspection, reply.json());
  }

  /** Never to be repeated. The status may be the provider's, so only `runId` shows that it ran. */
  async startRun(
    { provider, endpoint }: EndpointAddress,
    inputJson: string,
    scope: CallScope,
  ): Promise<string> {
    const body = `${JSON.stringify({ provider, endpoint }).slice(0, -1)},"input":${inputJson}}`;
    const headers = { 'content-type': 'application/json' };
    const request = { method: 'POST', path: '/v1/run', headers, body, maxBytes: MAX_OUTPUT_BYTES };
    const reply = await this.http.send(request, scope);
    const text = reply.text();
    const answer = objectIn(text);
    if (MonidRun.safeParse(answer).success) return text;
    const { failure } = failureOfReply(reply);
    // A proxy's error leaves the request under way, whereas Monid's own has ended it.
    const isOwnError = failure.kind === 'lost' && OwnError.safeParse(answer).success;
    throw new CallFailure(isOwnError ? { kind: 'errored', detail: failure.detail } : failure);
  }

  async readRun(id: string): Promise<MonidRun> {
    const path = `/v1/runs/${encodeURIComponent(id)}`;
    return read(MonidRun, (await this.http.request({ path })).json());
  }

  /** Newest first. */
  async *runsSince(instant: number): AsyncIterable<ListedRun> {
    let cursor: string | undefined;
    do {
      const reply = await this.http.request({ path: pagePath('/v1/runs', cursor) });
      const page = read(RunList, reply.json());
      for (const run of page.items) {
        if (run.createdAt < instant) return;
        yield run;
      }
      cursor = page.cursor && page.cursor !== cursor ? page.cursor : undefined;
    } while (cursor !== undefined);
  }

  async readDirectory(cursor: string | undefined): Promise<Page<DirectoryEntry>> {
    const path = pagePath('/public/v1/endpoints', cursor);
    const reply = await this.http.request({ path }, { deadline: Date.now() + QUESTION_MS });
    const page = read(Catalogue, JSON.parse(reply.text()));
    const items = page.items
      .filter((card) => card !== null)
      .map(({ displayName, displayDescription, ...card }) => ({
        ...card,
        name: displayName,
        description: displayDescription.slice(0, MAX_DESCRIPTION_LENGTH),
      }));
    return { items, next_cursor: page.cursor || null };
  }
}
