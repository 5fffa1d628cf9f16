import type { PastProposal } from '@toolgate/contracts/audit';
import { ExactNumber, isJsonObject } from '@toolgate/contracts/json';
import { HOUR_MS } from '@toolgate/contracts/primitives';
import { sha256 } from '@toolgate/service';

/** An agent that no longer waits for people works faster, so this leaves it room. */
const RATE_FACTOR = 3;
const LEAST_PER_HOUR = 20;

/** Deeper down, keys are more often data than fields. */
const SHAPE_DEPTH = 2;
const DIGEST_LENGTH = 12;

export const MAX_SHAPES = 2000;

/** A grant ends once its tool has rejected so many of its last calls. */
export const REJECTIONS = { atLeast: 3, ofLast: 10 };

export const hourOf = (instant: number): number => Math.floor(instant / HOUR_MS);

/** The most calls in a clock hour that are still in keeping with this record. */
export function maxPerHourOf(record: PastProposal[]): number {
  const counts = new Map<number, number>();
  for (const { at } of record) counts.set(hourOf(at), (counts.get(hourOf(at)) ?? 0) + 1);
  return Math.max(LEAST_PER_HOUR, RATE_FACTOR * Math.max(0, ...counts.values()));
}

function typeOf(value: unknown): string {
  if (value instanceof ExactNumber) return 'number';
  return Array.isArray(value) ? 'list' : value === null ? 'null' : typeof value;
}

function collectFields(value: unknown, path: string[], fields: Set<string>): void {
  fields.add(JSON.stringify([typeOf(value), ...path]));
  if (path.length >= SHAPE_DEPTH) return;
  if (Array.isArray(value)) for (const item of value) collectFields(item, [...path, ''], fields);
  if (!isJsonObject(value)) return;
  for (const [key, member] of Object.entries(value)) collectFields(member, [...path, key], fields);
}

/** One digest for each field and its type. No value goes into it. */
export function shapesOf(args: unknown): string[] {
  const fields = new Set<string>();
  collectFields(args, [], fields);
  return [...fields].map((field) => sha256(field).slice(0, DIGEST_LENGTH));
}
