import type { z } from 'zod';
import type { ServiceName } from './services';

/** A kind of stored setting. Its owner alone writes it, and each record has a workspace and an id. */
export interface RecordKind<Value> {
  name: string;
  owner: ServiceName;
  schema: z.ZodType<Value>;
  /** Never leaves its owner: not a read model, and not shown in the audit log. */
  private?: true;
}

export function recordKind<Value>(kind: RecordKind<Value>): RecordKind<Value> {
  return kind;
}
