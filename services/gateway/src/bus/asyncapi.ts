import { ACCEPT_PARTS_HEADER, BUS_REQUESTS } from '@toolgate/contracts/api';
import { createCall, FeedMessage, FeedRequest } from '@toolgate/contracts/gateway';
import type { JsonObject } from '@toolgate/contracts/json';
import { VERSION } from '@toolgate/contracts/primitives';
import type { Settings } from '@toolgate/service';
import { z } from 'zod';
import { ApiSchemas, Failure } from '../http/api-schemas';
import { BUS_OPERATIONS } from './requests';
import { inboxPrefixOf, subjectsOf } from './subjects';

const SESSION = '{handle}.{nonce}';
const GIVEN = { description: 'Given by POST /v1/bus/credentials, as part of `subjects`.' };
const PARAMETERS = { handle: GIVEN, nonce: GIVEN };

const RequestHeaders = z.object({
  [ACCEPT_PARTS_HEADER]: z.string().optional().describe('A large answer may come in parts.'),
});
const CallHeaders = RequestHeaders.extend({
  'Idempotency-Key': z.string().max(255).optional(),
  traceparent: z.string().optional(),
  tracestate: z.string().optional(),
});

const refer = (path: string): JsonObject => ({ $ref: `#/channels/${path}` });

class Describer {
  readonly schemas = new ApiSchemas('draft-7');
  readonly channels: JsonObject = {};
  readonly operations: JsonObject = {};
  private readonly subjects: Record<string, string> = subjectsOf(SESSION);

  addRequest(
    key: string,
    summary: string,
    { input, output, headers }: Record<'input' | 'output' | 'headers', z.ZodType>,
  ): void {
    const payload = this.schemas.of(input, 'input');
    this.channels[key] = {
      address: this.subjects[key],
      parameters: PARAMETERS,
      messages: { request: { payload, headers: this.schemas.of(headers, 'input') } },
    };
    this.channels[`${key}_reply`] = {
      address: null,
      description: `The request’s reply subject, which must be under ${inboxPrefixOf(SESSION)}.`,
      messages: { reply: { payload: this.schemas.of(z.union([output, Failure]), 'output') } },
    };
    const reply = { channel: refer(`${key}_reply`) };
    this.operations[key] = { action: 'receive', summary, channel: refer(key), reply };
  }

  addFeed(key: string, summary: string): void {
    this.channels[key] = {
      address: this.subjects[key],
      parameters: PARAMETERS,
      messages: { feed: { payload: this.schemas.of(FeedMessage, 'output') } },
    };
    this.operations[key] = { action: 'send', summary, channel: refer(key) };
  }
}

export function asyncApiDocument({ busClients }: Settings): JsonObject {
  const describer = new Describer();
  for (const [key, name] of Object.entries(BUS_REQUESTS)) {
    const operation = BUS_OPERATIONS.get(name);
    const headers = name === createCall.name ? CallHeaders : RequestHeaders;
    if (operation) describer.addRequest(key, operation.summary, { ...operation, headers });
  }
  const feed = { input: FeedRequest, output: FeedMessage, headers: z.object({}) };
  describer.addRequest('subscribe', 'Start a feed on the reply subject', feed);
  describer.addFeed('approvals', 'The proposals that a person may answer');
  describer.addFeed('events', 'An agent’s late results and outside events');

  const servers = (busClients?.publicUrls ?? []).map((url, index) => [
    `nats${index + 1}`,
    { host: url.replace(/^\w+:\/\//, ''), protocol: 'nats' },
  ]);
  return {
    asyncapi: '3.0.0',
    info: { title: 'Toolgate', version: VERSION },
    defaultContentType: 'application/json',
    servers: Object.fromEntries(servers),
    channels: describer.channels,
    operations: describer.operations,
    components: { schemas: describer.schemas.components },
  };
}
