import { FEED_PATH, PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { Call } from '@toolgate/contracts/calls';
import { createCall, FeedMessage, FeedRequest } from '@toolgate/contracts/gateway';
import type { JsonObject } from '@toolgate/contracts/json';
import {
  isVersioned,
  takesPreconditions,
  type Operation,
  type PublicOperation,
} from '@toolgate/contracts/operation';
import { VERSION } from '@toolgate/contracts/primitives';
import { receiveWebhook, webhookPath } from '@toolgate/contracts/trigger';
import { z } from 'zod';
import { ApiSchemas, Failure } from '../http/api-schemas';
import { headersOf, VERSION_HEADERS } from './openapi-headers';

interface ObjectSchema extends JsonObject {
  properties?: Record<string, JsonObject>;
  required?: string[];
  oneOf?: ObjectSchema[];
}

const asJson = (schema: JsonObject): JsonObject => ({ 'application/json': { schema } });

function withoutFields(schema: ObjectSchema, names: string[]): ObjectSchema {
  if (schema.oneOf) return { oneOf: schema.oneOf.map((option) => withoutFields(option, names)) };
  const kept = Object.entries(schema.properties ?? {}).filter(([name]) => !names.includes(name));
  const required = schema.required?.filter((name) => !names.includes(name));
  return { ...schema, properties: Object.fromEntries(kept), required };
}

class Describer {
  readonly schemas = new ApiSchemas('draft-2020-12');

  describe(operation: PublicOperation): JsonObject {
    const { name, summary, route } = operation;
    const input: ObjectSchema = this.schemas.of(operation.input, 'input');
    const inPath = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, field]) => field as string);
    const rest = withoutFields(input, inPath);
    const hasBody = route.method !== 'GET' && route.method !== 'DELETE';
    const fields = (input.oneOf?.[0] ?? input).properties ?? {};
    const parameters = [
      ...inPath.map((field) => ({
        name: field,
        in: 'path',
        required: true,
        schema: fields[field],
      })),
      ...Object.entries(hasBody ? {} : (rest.properties ?? {})).map(([field, schema]) => ({
        name: field,
        in: 'query',
        required: rest.required?.includes(field),
        schema,
      })),
      ...headersOf(operation),
    ];
    return {
      operationId: name,
      summary,
      description: `For: ${route.access.join(', ')}.`,
      security: route.access.includes('anyone') ? [] : undefined,
      tags: [name.split('.')[0]],
      parameters,
      requestBody: hasBody ? { content: asJson(rest) } : undefined,
      responses: this.responsesOf(operation),
    };
  }

  describeFeed(): JsonObject {
    const schema = this.schemas.of(FeedMessage, 'output');
    return {
      operationId: 'feed',
      summary: 'Follow a person’s proposals, or an agent’s late results and events',
      tags: ['feed'],
      parameters: Object.entries(FeedRequest.shape).map(([name, field]) => ({
        name,
        in: 'query',
        schema: this.schemas.of(field, 'input'),
      })),
      responses: {
        200: {
          description: 'The `data` of each event.',
          content: { 'text/event-stream': { schema } },
        },
      },
    };
  }

  describeWebhook(): JsonObject {
    const schema = { type: 'string' };
    return {
      operationId: receiveWebhook.name,
      summary: 'Take a trigger’s webhook. The sender’s signature is its credential',
      tags: ['triggers'],
      security: [],
      parameters: ['workspace', 'trigger'].map((name) => ({
        name,
        in: 'path',
        required: true,
        schema,
      })),
      requestBody: { content: asJson({}) },
      responses: this.responsesOf(receiveWebhook),
    };
  }

  private responsesOf(operation: Operation): JsonObject {
    const { name, output, download } = operation;
    const answer = (description: string, schema: z.ZodType): JsonObject => ({
      description,
      content: asJson(this.schemas.of(schema, 'output')),
    });
    const failure = answer('Refused or failed.', Failure);
    if (download) {
      const content = { [download.mediaType]: { schema: { type: 'string' } } };
      return { 200: { description: 'The file.', content }, default: failure };
    }
    if (name !== createCall.name) {
      return {
        200: {
          ...answer('Done.', output),
          ...(isVersioned(operation) && { headers: VERSION_HEADERS }),
        },
        ...(takesPreconditions(operation) && { 412: answer('It has changed meanwhile.', Failure) }),
        default: failure,
      };
    }
    return {
      200: answer('The tool answered.', Call),
      202: answer('The call is running, or awaits approval.', Call),
      default: answer(
        'Refused or failed. It is a call if one was recorded.',
        z.union([Call, Failure]),
      ),
    };
  }
}

export function openApiDocument(publicUrl: string): JsonObject {
  const describer = new Describer();
  const paths: Record<string, JsonObject> = {
    [FEED_PATH]: { get: describer.describeFeed() },
    [webhookPath('{workspace}', '{trigger}')]: { post: describer.describeWebhook() },
  };
  for (const operation of PUBLIC_OPERATIONS) {
    const { path, method } = operation.route;
    paths[path] = { ...paths[path], [method.toLowerCase()]: describer.describe(operation) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Toolgate', version: VERSION },
    servers: [{ url: publicUrl }],
    security: [{ bearer: [] }],
    paths,
    components: {
      schemas: describer.schemas.components,
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
    },
  };
}
