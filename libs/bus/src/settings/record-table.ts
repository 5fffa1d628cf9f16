import type { RecordKind } from '@toolgate/contracts/common';
import type { RecordChange } from './state';

export interface Changed<Value> {
  workspace: string;
  id: string;
  before?: Value;
  after?: Value;
}

type Listener = (changed: Changed<unknown>) => void;

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

/** Records in memory, by kind, workspace and id. */
export class RecordTable {
  private readonly byKind = new Map<string, Map<string, Map<string, unknown>>>();
  private readonly listeners = new Map<string, Set<Listener>>();

  constructor(kinds: RecordKind<unknown>[]) {
    for (const { name } of kinds) this.byKind.set(name, new Map());
  }

  get<Value>(kind: RecordKind<Value>, workspace: string, id: string): Value | undefined {
    return this.list(kind, workspace).get(id);
  }

  list<Value>(kind: RecordKind<Value>, workspace: string): ReadonlyMap<string, Value> {
    return (this.workspacesOf(kind.name).get(workspace) as Map<string, Value>) ?? NONE;
  }

  /** Tells `listener` of each record that there is now, and then of each change until stopped. */
  watch<Value>(kind: RecordKind<Value>, listener: (changed: Changed<Value>) => void): () => void {
    for (const [workspace, records] of this.workspacesOf(kind.name)) {
      for (const [id, after] of records) listener({ workspace, id, after: after as Value });
    }
    const listeners = this.listeners.get(kind.name) ?? new Set();
    this.listeners.set(kind.name, listeners.add(listener as Listener));
    return () => listeners.delete(listener as Listener);
  }

  /** Kinds that the table does not hold are passed over. Listeners see all the changes in place. */
  apply(changes: RecordChange[]): void {
    const applied = changes
      .filter(({ kind }) => this.byKind.has(kind))
      .map((change) => ({ change, before: this.set(change) }));
    for (const { change, before } of applied) {
      const { kind, workspace, id, value: after } = change;
      this.listeners.get(kind)?.forEach((listener) => listener({ workspace, id, before, after }));
    }
  }

  /** Makes `records` the only ones of these kinds. */
  replace(kinds: string[], records: RecordChange[]): void {
    const keyOf = ({ kind, workspace, id }: RecordChange): string => `${kind} ${workspace} ${id}`;
    const kept = new Set(records.map(keyOf));
    const present = kinds.flatMap((kind) =>
      [...this.workspacesOf(kind)].flatMap(([workspace, byId]) =>
        [...byId.keys()].map((id) => ({ kind, workspace, id })),
      ),
    );
    this.apply([...present.filter((record) => !kept.has(keyOf(record))), ...records]);
  }

  private workspacesOf(kind: string): Map<string, Map<string, unknown>> {
    const workspaces = this.byKind.get(kind);
    if (workspaces === undefined) throw new Error(`"${kind}" is not among the service's reads.`);
    return workspaces;
  }

  private set({ kind, workspace, id, value }: RecordChange): unknown {
    const workspaces = this.workspacesOf(kind);
    const records = workspaces.get(workspace) ?? new Map<string, unknown>();
    const before = records.get(id);
    if (value === undefined) records.delete(id);
    else records.set(id, value);
    if (records.size > 0) workspaces.set(workspace, records);
    else workspaces.delete(workspace);
    return before;
  }
}
