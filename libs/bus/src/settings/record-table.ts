import type { RecordKind } from '@toolgate/contracts/primitives';
import type { RecordChange } from './state';

export interface Changed<Value> {
  workspace: string;
  id: string;
  before?: Value;
  after?: Value;
}

type Listener = (changed: Changed<unknown>) => void;

interface OfKind {
  workspaces: Map<string, Map<string, unknown>>;
  listeners: Set<Listener>;
}

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

/** Records in memory, by kind, workspace and id. */
export class RecordTable {
  private readonly byKind = new Map<string, OfKind>();

  /** With `shared`, this is a view of those kinds in that table, and copies nothing. */
  constructor(kinds: RecordKind<unknown>[], shared?: RecordTable) {
    for (const { name } of kinds) {
      this.byKind.set(
        name,
        shared?.ofKind(name) ?? { workspaces: new Map(), listeners: new Set() },
      );
    }
  }

  get<Value>(kind: RecordKind<Value>, workspace: string, id: string): Value | undefined {
    return this.list(kind, workspace).get(id);
  }

  list<Value>(kind: RecordKind<Value>, workspace: string): ReadonlyMap<string, Value> {
    return (this.ofKind(kind.name).workspaces.get(workspace) as Map<string, Value>) ?? NONE;
  }

  /** Tells `listener` of each record that there is now, and then of each change until stopped. */
  watch<Value>(kind: RecordKind<Value>, listener: (changed: Changed<Value>) => void): () => void {
    for (const [workspace, records] of this.ofKind(kind.name).workspaces) {
      for (const [id, after] of records) listener({ workspace, id, after: after as Value });
    }
    const listeners = this.ofKind(kind.name).listeners.add(listener as Listener);
    return () => listeners.delete(listener as Listener);
  }

  /** Kinds that the table does not hold are passed over. Listeners see all the changes in place. */
  apply(changes: RecordChange[]): void {
    const applied = changes
      .filter(({ kind }) => this.byKind.has(kind))
      .map((change) => ({ change, before: this.set(change) }));
    for (const { change, before } of applied) {
      const { kind, workspace, id, value: after } = change;
      this.ofKind(kind).listeners.forEach((listener) => listener({ workspace, id, before, after }));
    }
  }

  /** Makes `records` the only ones of these kinds. */
  replace(kinds: string[], records: RecordChange[]): void {
    const keyOf = ({ kind, workspace, id }: RecordChange): string => `${kind} ${workspace} ${id}`;
    const kept = new Set(records.map(keyOf));
    const present = kinds.flatMap((kind) =>
      [...this.ofKind(kind).workspaces].flatMap(([workspace, byId]) =>
        [...byId.keys()].map((id) => ({ kind, workspace, id })),
      ),
    );
    this.apply([...present.filter((record) => !kept.has(keyOf(record))), ...records]);
  }

  private ofKind(kind: string): OfKind {
    const ofKind = this.byKind.get(kind);
    if (ofKind === undefined) throw new Error(`"${kind}" is not among the service's reads.`);
    return ofKind;
  }

  private set({ kind, workspace, id, value }: RecordChange): unknown {
    const workspaces = this.ofKind(kind).workspaces;
    const records = workspaces.get(workspace) ?? new Map<string, unknown>();
    const before = records.get(id);
    if (value === undefined) records.delete(id);
    else records.set(id, value);
    if (records.size > 0) workspaces.set(workspace, records);
    else workspaces.delete(workspace);
    return before;
  }
}
