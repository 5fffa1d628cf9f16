import { z } from 'zod';
import type { Caller, Role } from '../primitives/callers';
import type { ServiceName } from '../primitives/services';
import type { Download } from './download';

/** With `anyone`, no credential is needed or looked at, and the caller is `VISITOR`. */
export type Access = Role | 'agent' | 'operator' | 'anyone';

export const ANYONE: Access[] = ['anyone'];
export const OWNERS: Access[] = ['owner'];
export const ADMINS: Access[] = ['owner', 'admin'];
export const ANY_PERSON: Access[] = ['owner', 'admin', 'member'];
export const ANY_AGENT: Access[] = ['agent'];
export const OPERATORS: Access[] = ['operator'];

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** `{name}` takes that field of the input. The rest is the body, or the query of GET and DELETE. */
  path: string;
  access: Access[];
  /**
   * Who may use it on a personal connection, whatever `access` says. Without this, its person may
   * if members may, and nobody else.
   */
  personal?: 'its_person' | 'admins_too';
}

/**
 * One definition gives a bus request and, with a route, a REST route, an OpenAPI entry, a client
 * method and a command: `agents.keys.create` is `toolgate agents keys create`.
 */
export interface Operation<
  Input extends z.ZodType = z.ZodType,
  Output extends z.ZodType = z.ZodType,
> {
  name: string;
  summary: string;
  service: ServiceName;
  route?: Route;
  /**
   * The one setting that it reads or writes. It then answers with that setting's version, and a
   * write obeys preconditions. The service says what the version covers, in `context.versions`.
   */
  setting?: string;
  input: Input;
  output: Output;
  /** For operations that may take longer than the usual ten seconds. */
  timeoutMs?: number;
  /** If the asker's own process serves it, it is answered there, without NATS. */
  prefersOwnProcess?: true;
  download?: Download;
}

export type PublicOperation = Operation & { route: Route };

export type InputOf<Of extends Operation> = z.input<Of['input']>;
export type ParsedInputOf<Of extends Operation> = z.output<Of['input']>;
export type OutputOf<Of extends Operation> = z.output<Of['output']>;

export const Nothing = z.strictObject({});

type Define = <
  Name extends string,
  Input extends z.ZodType = typeof Nothing,
  Output extends z.ZodType = typeof Nothing,
>(
  definition: Omit<Operation, 'service' | 'input' | 'output'> & {
    name: Name;
    input?: Input;
    output?: Output;
  },
) => Operation<Input, Output> & { name: Name };

/** Defines the operations that one service serves. An input or output left out is `Nothing`. */
export function operationsOf(service: ServiceName): Define {
  return (definition) => ({ service, input: Nothing, output: Nothing, ...definition }) as never;
}

/** What must be true of a setting for a write to go ahead. */
export interface Preconditions {
  /** It has one of these versions. `*` stands for any, if it exists. */
  ifMatch?: string[];
  /** It has none of these versions. With `*`, it does not exist. */
  ifNoneMatch?: string[];
}

export function isVersioned({ setting }: Operation): boolean {
  return setting !== undefined;
}

export function takesPreconditions(operation: Operation): boolean {
  return isVersioned(operation) && operation.route?.method !== 'GET';
}

export function mayUse(route: Route, caller: Caller): boolean {
  if (route.access.includes('anyone')) return true;
  // Whose connection it is, is for the service to see.
  if (route.personal !== undefined && caller.kind === 'person') return true;
  return (route.access as string[]).includes(caller.role ?? caller.kind);
}

export const Paging = {
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
  cursor: z.string().max(400).optional().describe('The `next_cursor` of the page before.'),
};

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

/** Cuts a page from a list that was read with at least one item more than `limit`, if it has one. */
export function toPage<Item>(
  items: Item[],
  limit: number,
  cursorOf: (item: Item) => string,
): Page<Item> {
  const last = items.length > limit ? items[limit - 1] : undefined;
  return { items: items.slice(0, limit), next_cursor: last ? cursorOf(last) : null };
}

/** Pages through a whole list that is held in memory, in the order of its keys. */
export function pageThrough<Item>(
  items: Iterable<Item>,
  { limit, cursor = '' }: { limit: number; cursor?: string },
  keyOf: (item: Item) => string,
): Page<Item> {
  const later = [...items].filter((item) => keyOf(item) > cursor);
  later.sort((left, right) => (keyOf(left) < keyOf(right) ? -1 : 1));
  return toPage(later, limit, keyOf);
}
