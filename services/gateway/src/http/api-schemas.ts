import { Problem } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';

export const Failure = z.object({ error: Problem });

/** The JSON schemas of an OpenAPI or AsyncAPI document. Those with an id go to its components. */
export class ApiSchemas {
  readonly components: JsonObject = {};

  constructor(private readonly target: 'draft-7' | 'draft-2020-12') {}

  of(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
    const options = { io, target: this.target, unrepresentable: 'any' } as const;
    const key = this.target === 'draft-7' ? 'definitions' : '$defs';
    const text = JSON.stringify(z.toJSONSchema(z.object({ schema }), options));
    const document = JSON.parse(text.replaceAll(`"#/${key}/`, '"#/components/schemas/'));
    Object.assign(this.components, document[key]);
    return document.properties.schema;
  }
}
