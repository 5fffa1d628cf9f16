import { newId, type CallItem, type RecordChange } from '@toolgate/bus';
import type { Noted } from '@toolgate/contracts/calls';
import type { Actor, RecordKind } from '@toolgate/contracts/primitives';

/** Reads a service's own records. */
export interface RecordReader {
  get<Value>(kind: RecordKind<Value>, workspace: string, id: string): Promise<Value | undefined>;
  /** By id. With a `prefix`, only the records whose id starts with it. */
  list<Value>(
    kind: RecordKind<Value>,
    workspace: string,
    prefix?: string,
  ): Promise<Map<string, Value>>;
}

export interface Placed<Value> {
  workspace: string;
  id: string;
  value: Value;
}

export interface StoredRecords extends RecordReader {
  /** The records of one kind in every workspace. */
  listEverywhere<Value>(kind: RecordKind<Value>): Promise<Placed<Value>[]>;
}

export interface Note {
  action: string;
  target: string;
  before?: unknown;
  after?: unknown;
  /** Tells the workspace's owners. */
  notice?: Noted['notice'];
}

export interface Write extends RecordChange {
  isPrivate: boolean;
}

/** Unless this is `false`, a write goes to the audit log with its before and after, or with these. */
export type Audit = false | Partial<Note>;

const keyOf = (kind: string, workspace: string, id: string): string => `${kind} ${workspace} ${id}`;

function verbOf(before: unknown, after: unknown): string {
  if (before === undefined) return 'created';
  return after === undefined ? 'removed' : 'changed';
}

/** The reads and writes of one transaction. Reads see the writes before them. */
export class Change implements RecordReader {
  readonly writes = new Map<string, Write>();
  readonly notes: CallItem<Noted>[] = [];
  private readonly known = new Map<string, unknown>();
  private readonly listed = new Set<string>();

  constructor(
    /** The records as they were before this change. */
    readonly stored: StoredRecords,
    private readonly actor: Actor,
  ) {}

  get isEmpty(): boolean {
    return this.writes.size === 0 && this.notes.length === 0;
  }

  async get<Value>(
    kind: RecordKind<Value>,
    workspace: string,
    id: string,
  ): Promise<Value | undefined> {
    const key = keyOf(kind.name, workspace, id);
    if (!this.known.has(key) && ![...this.listed].some((prefix) => key.startsWith(prefix))) {
      this.known.set(key, await this.stored.get(kind, workspace, id));
    }
    return this.known.get(key) as Value | undefined;
  }

  /** List before writing many records: it spares a read for each. */
  async list<Value>(
    kind: RecordKind<Value>,
    workspace: string,
    prefix: string = '',
  ): Promise<Map<string, Value>> {
    const base = keyOf(kind.name, workspace, '');
    if (!this.listed.has(base + prefix)) {
      for (const [id, value] of await this.stored.list(kind, workspace, prefix)) {
        if (!this.known.has(base + id)) this.known.set(base + id, value);
      }
      this.listed.add(base + prefix);
    }
    const records = new Map<string, Value>();
    for (const [key, value] of this.known) {
      if (value !== undefined && key.startsWith(base + prefix)) {
        records.set(key.slice(base.length), value as Value);
      }
    }
    return records;
  }

  /** Writes a record, or removes it if `after` is undefined. Answers whether that changed it. */
  async set<Value>(
    kind: RecordKind<Value>,
    where: { workspace: string; id: string },
    value: Value | undefined,
    audit: Audit = {},
  ): Promise<boolean> {
    const { workspace, id } = where;
    const before = await this.get(kind, workspace, id);
    const after = value === undefined ? undefined : kind.schema.parse(value);
    if (JSON.stringify(before) === JSON.stringify(after)) return false;

    const key = keyOf(kind.name, workspace, id);
    const isPrivate = kind.private === true;
    this.known.set(key, after);
    this.writes.set(key, { kind: kind.name, workspace, id, value: after, isPrivate });
    if (audit !== false && !isPrivate) {
      const action = `${kind.name}.${verbOf(before, after)}`;
      this.note(workspace, { action, target: id, before, after, ...audit });
    }
    return true;
  }

  /** The writes that read models are told of. */
  sharedWrites(): RecordChange[] {
    const shared = [...this.writes.values()].filter(({ isPrivate }) => !isPrivate);
    return shared.map(({ isPrivate, ...write }) => write);
  }

  /** Adds an entry to the workspace's audit log. It must hold no secret. */
  note(workspace: string, { action, target, before, after, notice }: Note): void {
    const actor = { kind: this.actor.kind, id: this.actor.id };
    const at = Date.now();
    this.notes.push({
      event: { type: 'noted', id: newId('note'), workspace, at, actor, action, target, notice },
      body: JSON.stringify({ before, after }),
    });
  }
}
