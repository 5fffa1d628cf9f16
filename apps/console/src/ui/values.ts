import { isJsonObject, parseExact, type JsonObject } from '@toolgate/contracts/json';
import { formError } from '../api/client';

/** What a form's fields hold, by their names. */
export class Values {
  constructor(readonly data: FormData) {}

  /** Exactly as typed, for passwords. */
  raw(name: string): string {
    return String(this.data.get(name) ?? '');
  }

  text(name: string): string {
    return this.raw(name).trim();
  }

  optional(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  number(name: string): number | undefined {
    return this.text(name) === '' ? undefined : Number(this.text(name));
  }

  checked(name: string): boolean {
    return this.data.has(name);
  }

  all(name: string): string[] {
    return this.data.getAll(name).map(String);
  }

  /** The words of a field, parted by commas or spaces. */
  list(name: string): string[] {
    return this.text(name).match(/[^\s,]+/g) ?? [];
  }

  lines(name: string): string[] {
    return this.text(name)
      .split('\n')
      .filter((line) => line.trim() !== '');
  }

  file(name: string): File | undefined {
    const file = this.data.get(name);
    return file instanceof File && file.name !== '' ? file : undefined;
  }

  /** Numbers keep all their digits. */
  json(name: string): JsonObject {
    let value: unknown;
    try {
      value = parseExact(this.text(name) || '{}');
    } catch (error) {
      throw formError(`This is not valid JSON: ${(error as Error).message}`);
    }
    if (!isJsonObject(value)) throw formError('This must be a JSON object, in braces.');
    return value;
  }
}
