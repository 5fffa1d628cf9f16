import { ExactNumber, type JsonObject } from '@toolgate/contracts/json';
import { kindOfField, saysPhone } from './field-kind';
import { fieldPath, type PathStep } from './field-path';
import { holdsPersonalData, mayHoldPersonalData } from './personal-text';
import type { FieldKind } from './phone-number';

const MAX_FINDINGS = 10;

class Search {
  readonly paths: string[] = [];
  private readonly steps: PathStep[] = [];

  visit(value: unknown, field: FieldKind): void {
    if (typeof value === 'string') this.scan(value, field);
    else if (typeof value === 'number' && field === 'phone') this.scan(String(value), field);
    else if (value instanceof ExactNumber) this.visit(Number(value.digits), field);
    else if (Array.isArray(value)) this.visitList(value, field);
    else if (typeof value === 'object' && value !== null) {
      this.visitObject(value as JsonObject, field);
    }
  }

  private scan(text: string, field: FieldKind): void {
    if (holdsPersonalData(text, field)) this.paths.push(fieldPath(this.steps));
  }

  private visitList(list: unknown[], field: FieldKind): void {
    for (let index = 0; index < list.length && this.paths.length < MAX_FINDINGS; index += 1) {
      this.steps.push(index);
      this.visit(list[index], field);
      this.steps.pop();
    }
  }

  private visitObject(object: JsonObject, field: FieldKind): void {
    const parent = saysPhone(object) ? 'phone' : field;
    for (const key of Object.keys(object)) {
      if (this.paths.length >= MAX_FINDINGS) return;
      this.steps.push(key);
      this.scan(key, field);
      this.visit(object[key], kindOfField(key, parent));
      this.steps.pop();
    }
  }
}

/** The paths of the first few fields that hold an e-mail address or a phone number. */
export function findPersonalData(args: JsonObject, json: string): string[] {
  if (!mayHoldPersonalData(json)) return [];
  const search = new Search();
  search.visit(args, 'any');
  return [...new Set(search.paths)].slice(0, MAX_FINDINGS);
}
