import { recordKind, type RecordKind } from '@toolgate/contracts/primitives';
import type { z } from 'zod';

/** A kind of record that only the connector reads. */
export function privateRecords<Value>(name: string, schema: z.ZodType<Value>): RecordKind<Value> {
  return recordKind({ name, owner: 'connector', schema, private: true });
}
