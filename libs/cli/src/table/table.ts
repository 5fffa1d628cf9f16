import type { OperationName } from '@toolgate/client';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Route } from '@toolgate/contracts/operation';
import type { ReplyForm } from '../output/reply';
import type { SchemaFault } from '../schema-faults';
import type { JsonSchema } from '../schema-shape';

/** What a command needs to know of its operation. It is plain JSON, so the build can store it. */
export interface OperationRow {
  name: OperationName;
  summary: string;
  route: Route;
  input: JsonSchema;
  /** The fields of which `input` states every rule. Absent if a rule spans several fields. */
  plainFields?: string[];
  isDownload: boolean;
  isVersioned: boolean;
  takesPreconditions: boolean;
  replyForm: ReplyForm;
}

/** Holds an input against the operation's own schema. */
export type FindFaults = (name: OperationName, input: JsonObject) => SchemaFault[];
