import { createHash } from 'node:crypto';
import {
  ToolgateClient,
  type CallOptions,
  type Input,
  type Output,
  type Runnable,
  type RunOptions,
} from '@toolgate/client';
import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { Call } from '@toolgate/contracts/calls';
import type { ConfigInput } from '@toolgate/contracts/config';
import { parseExact, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { Operation } from '@toolgate/contracts/operation';
import { z } from 'zod';

/** A fixed key or token for an id. */
export function secretOf(id: string): string {
  return `test_${createHash('sha256').update(id).digest('hex').slice(0, 40)}`;
}

/** Gives `secretOf` their id to the people and agents that have no secret. */
export function withSecrets(config: ConfigInput): ConfigInput {
  return {
    ...config,
    people: config.people?.map((person) => ({ token: secretOf(person.id), ...person })),
    agents: config.agents?.map((agent) => ({ key: secretOf(agent.id), ...agent })),
  };
}

function checked<Reply>(name: string, schema: z.ZodType, reply: Reply): Reply {
  const { error } = schema.safeParse(reply);
  if (!error) return reply;
  throw new Error(`The reply to ${name} breaks its schema:\n${z.prettifyError(error)}`);
}

/** Fails on any reply that breaks its operation's output schema. */
export class CheckingClient extends ToolgateClient {
  override async run<Of extends Runnable>(
    of: Of,
    input: Input<Of>,
    options?: RunOptions,
  ): Promise<Output<Of>> {
    const reply = await super.run(of, input, options);
    const operation =
      typeof of === 'string'
        ? PUBLIC_OPERATIONS.find(({ name }) => name === of)
        : (of as Operation);
    return operation ? checked(operation.name, operation.output, reply) : reply;
  }

  override async call(tool: string, args?: JsonObject, options?: CallOptions): Promise<Call> {
    return checked(tool, Call, await super.call(tool, args, options));
  }
}

export interface RawRequest {
  token?: string;
  /** POST if there is a body, else GET. */
  method?: string;
  /** Text and bytes are sent as they are, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface RawReply {
  status: number;
  headers: Headers;
  /** Present if the reply is JSON. */
  body: unknown;
  text: string;
}

export async function fetchRaw(url: URL, request: RawRequest = {}): Promise<RawReply> {
  const { token, body, method = body === undefined ? 'GET' : 'POST' } = request;
  const headers = new Headers();
  if (token !== undefined) headers.set('authorization', `Bearer ${token}`);
  if (body !== undefined) headers.set('content-type', 'application/json');
  for (const [name, value] of Object.entries(request.headers ?? {})) headers.set(name, value);

  const isRaw = body === undefined || typeof body === 'string' || ArrayBuffer.isView(body);
  const response = await fetch(url, {
    method,
    headers,
    body: isRaw ? (body as RequestInit['body']) : stringifyExact(body),
  });
  const text = await response.text();
  const isJson = text !== '' && /json\b/.test(response.headers.get('content-type') ?? '');
  return {
    status: response.status,
    headers: response.headers,
    body: isJson ? parseExact(text) : undefined,
    text,
  };
}
