import { classifyTool, type Classification, type ToolDefinition } from '../../adapter';

export type Location = 'path' | 'query' | 'header' | 'cookie';

/** How a value is written. `json` stands for a parameter that has `content` in place of a style. */
export interface Spelling {
  style: string;
  explode: boolean;
}

export interface ParameterPlan extends Spelling {
  argument: string;
  name: string;
  in: Location;
}

export interface BodyPlan {
  media_type: string;
  format: 'json' | 'form' | 'multipart' | 'text' | 'bytes';
  /** Of the fields of a form that the document gives a style. */
  spellings?: Record<string, Spelling>;
  /** The fields of a multipart form that are files, with their media types. */
  files?: Record<string, string>;
}

/** How arguments become a request. It is part of the tool's definition, so a change to it is held. */
export interface Plan {
  method: string;
  /** Absent where the connection's `base_url` serves. */
  server?: string;
  path: string;
  parameters: ParameterPlan[];
  /** The names of query parameters and cookies that carry credentials. */
  withheld: string[];
  body?: BodyPlan;
  accept?: string;
}

export function planOf(definition: ToolDefinition): Plan {
  return (definition._meta as { openapi: Plan }).openapi;
}

export function isJsonType(mediaType: string): boolean {
  return /^[\w.+-]+\/([\w.+-]+\+)?json\s*(;|$)/i.test(mediaType);
}

export function isTextType(mediaType: string): boolean {
  return /^text\/|[/+-](xml|yaml|csv|ndjson|jsonl|javascript|graphql|urlencoded)\s*(;|$)/i.test(
    mediaType,
  );
}

/** The method is a floor: the name can raise the permission that it implies, and never lower it. */
export function classifyOperation(definition: ToolDefinition): Classification {
  const { method } = planOf(definition);
  // In `PostCustomers`, "post" is the method, and no post on social media.
  const name =
    method === 'POST'
      ? definition.name.replace(/^(?:[Pp]ost|POST)(?![a-z])/, 'create_')
      : definition.name;
  return classifyTool({ ...definition, name }, method === 'DELETE' ? { permission: 'delete' } : {});
}
