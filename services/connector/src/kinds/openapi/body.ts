import { asJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { spellingOf } from './parameters';
import { isJsonType, isTextType, type BodyPlan } from './plan';
import { follow, textOr } from './references';

const BYTES = 'application/octet-stream';
const IN_BASE64 = { type: 'string', contentEncoding: 'base64', description: 'In base64.' };
const PREFERRED: BodyPlan['format'][] = ['json', 'form', 'multipart', 'text', 'bytes'];

export interface Body {
  plan: BodyPlan;
  schema: unknown;
  description?: string;
  isRequired: boolean;
}

function formatOf(mediaType: string): BodyPlan['format'] {
  if (isJsonType(mediaType)) return 'json';
  if (/^application\/x-www-form-urlencoded/i.test(mediaType)) return 'form';
  if (/^multipart\/form-data/i.test(mediaType)) return 'multipart';
  return isTextType(mediaType) ? 'text' : 'bytes';
}

function isBinary({ format, contentMediaType, contentEncoding }: JsonObject): boolean {
  return format === 'binary' || (contentMediaType !== undefined && contentEncoding === undefined);
}

/** Generators write a range of types for a body that is JSON in fact. */
function concreteType(mediaType: string, schema: JsonObject): string {
  if (!mediaType.includes('*')) return mediaType;
  return isBinary(schema) ? BYTES : 'application/json';
}

function spellingsIn(encoding: JsonObject): BodyPlan['spellings'] {
  const styled = Object.entries(encoding)
    .map(([name, field]) => [name, asJsonObject(field)] as const)
    .filter(([, { style, explode }]) => (style ?? explode) !== undefined);
  return Object.fromEntries(styled.map(([name, field]) => [name, spellingOf(field, 'query')]));
}

function withFiles(
  document: JsonObject,
  schema: JsonObject,
  encoding: JsonObject,
): { schema: JsonObject; files: Record<string, string> } {
  const properties = { ...asJsonObject(schema.properties) };
  const files: Record<string, string> = {};
  for (const [name, property] of Object.entries(properties)) {
    const field = follow(document, property);
    const isList = isBinary(follow(document, field.items));
    if (!isList && !isBinary(field)) continue;
    properties[name] = isList ? { type: 'array', items: IN_BASE64 } : IN_BASE64;
    const declared =
      textOr(asJsonObject(encoding[name]).contentType ?? field.contentMediaType) ?? '';
    files[name] = /^[^*,]+$/.test(declared) ? declared : BYTES;
  }
  return { schema: { ...schema, properties }, files };
}

/** The request body in the one of its media types that suits JSON arguments best. */
export function bodyOf(document: JsonObject, requestBody: unknown): Body | undefined {
  const { content, description, required } = follow(document, requestBody);
  const offers = Object.entries(asJsonObject(content)).map(([type, media]) => {
    const schema = follow(document, asJsonObject(media).schema);
    const media_type = concreteType(type, schema);
    const plan = { media_type, format: formatOf(media_type) };
    return { plan, schema, encoding: asJsonObject(asJsonObject(media).encoding) };
  });
  const rank = ({ plan }: { plan: BodyPlan }): number => PREFERRED.indexOf(plan.format);
  const [best] = offers.sort((left, right) => rank(left) - rank(right));
  if (best === undefined) return undefined;

  const { plan, schema, encoding } = best;
  const body = { plan, schema, description: textOr(description), isRequired: required === true };
  switch (plan.format) {
    case 'json':
      return body;
    case 'form':
      return { ...body, plan: { ...plan, spellings: spellingsIn(encoding) } };
    case 'multipart': {
      const multipart = withFiles(document, schema, encoding);
      return { ...body, schema: multipart.schema, plan: { ...plan, files: multipart.files } };
    }
    case 'text':
      return { ...body, schema: { type: 'string', contentMediaType: plan.media_type } };
    case 'bytes':
      return { ...body, schema: IN_BASE64, description: `${body.description ?? ''} In base64.` };
  }
}
