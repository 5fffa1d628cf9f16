import { asJsonObject, type JsonObject } from '@toolgate/contracts/json';

const MAX_HOPS = 32;

export function listOr(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textOr(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined;
}

export function stepsOf(reference: string): string[] {
  return reference
    .split('/')
    .slice(1)
    .map((step) => decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Nothing outside the document is ever fetched or opened. */
export function targetOf(document: JsonObject, reference: string): unknown {
  if (!reference.startsWith('#/')) {
    throw new Error(`${reference} is not a place in this document. Bundle it into one file.`);
  }
  return stepsOf(reference).reduce<unknown>((parent, step) => {
    if (typeof parent === 'object' && parent !== null && Object.hasOwn(parent, step)) {
      return (parent as JsonObject)[step];
    }
    throw new Error(`${reference} leads nowhere.`);
  }, document);
}

/** The object that `value` is or refers to. Fields beside a reference refine its target. */
export function follow(document: JsonObject, value: unknown): JsonObject {
  let current = asJsonObject(value);
  for (let hops = 0; typeof current.$ref === 'string'; hops += 1) {
    const { $ref, ...beside } = current;
    if (hops === MAX_HOPS) throw new Error(`${$ref} leads in a circle.`);
    current = { ...asJsonObject(targetOf(document, $ref)), ...beside };
  }
  return current;
}
