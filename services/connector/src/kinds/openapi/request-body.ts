import { isJsonObject, stringifyExact } from '@toolgate/contracts/json';
import { z } from 'zod';
import { rejected } from '../../adapter';
import { METHOD_OVERRIDE } from './parameters';
import type { BodyPlan, Spelling } from './plan';
import { asText, joinPairs, toPairs } from './styles';

const Base64 = z.base64();

interface Content {
  type: string;
  body: string | Uint8Array;
}

function bytesOf(value: unknown, name: string): Buffer<ArrayBuffer> {
  const { data } = Base64.safeParse(asText(value).replace(/\s+/g, ''));
  if (data === undefined) throw rejected(`"${name}" is a file, so give it in base64.`);
  return Buffer.from(data, 'base64');
}

function fieldsOf(body: unknown): [string, unknown][] {
  if (!isJsonObject(body)) throw rejected('"body" is a form, so give it as an object.');
  if (METHOD_OVERRIDE in body) throw rejected(`"body" cannot hold the key "${METHOD_OVERRIDE}".`);
  return Object.entries(body).filter(([, value]) => value !== null);
}

function toForm({ spellings = {} }: BodyPlan, body: unknown): string {
  const pairs = fieldsOf(body).flatMap(([name, value]) => {
    const usual: Spelling = { style: isJsonObject(value) ? 'json' : 'form', explode: true };
    return toPairs(name, value, (Object.hasOwn(spellings, name) && spellings[name]) || usual);
  });
  return joinPairs(pairs, '&');
}

async function toMultipart({ files = {} }: BodyPlan, body: unknown): Promise<Content> {
  const form = new FormData();
  for (const [name, value] of fieldsOf(body)) {
    for (const item of [value].flat()) {
      if (!Object.hasOwn(files, name)) form.append(name, asText(item));
      else form.append(name, new Blob([bytesOf(item, name)], { type: files[name] }), name);
    }
  }
  const encoded = new Response(form);
  const type = encoded.headers.get('content-type') as string;
  return { type, body: Buffer.from(await encoded.arrayBuffer()) };
}

export async function encodeBody(plan: BodyPlan, body: unknown): Promise<Content> {
  const type = plan.media_type;
  switch (plan.format) {
    case 'json':
      return { type, body: stringifyExact(body) };
    case 'form':
      return { type, body: toForm(plan, body) };
    case 'multipart':
      return await toMultipart(plan, body);
    case 'text':
      return { type, body: asText(body) };
    case 'bytes':
      return { type, body: bytesOf(body, 'body') };
  }
}
