import type { ReadModels } from '@toolgate/bus';
import { stringifyExact } from '@toolgate/contracts/json';
import { MINUTE_MS, type Caller } from '@toolgate/contracts/primitives';
import { LRUCache } from 'lru-cache';

const MAX_BYTES = 64 * 1024 * 1024;
const ENTRY_BYTES = 1024;

/** A pause ends without any change of settings, and a list may mention it. */
const KEPT_MS = MINUTE_MS / 4;

/** Agents' tool lists as they were last sent, until any setting changes. They can be megabytes. */
export class ToolLists {
  private readonly sent = new LRUCache<string, { sequence: number; json: Buffer }>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ json }) => json.length + ENTRY_BYTES,
    ttl: KEPT_MS,
  });

  constructor(private readonly models: ReadModels) {}

  /** `form` tells apart the lists of one agent. */
  async get(
    { workspace, id }: Caller,
    form: string,
    make: () => Promise<unknown>,
  ): Promise<Buffer> {
    const key = `${workspace} ${id} ${form}`;
    const { sequence } = this.models;
    const known = this.sent.get(key);
    if (known?.sequence === sequence) return known.json;
    const json = Buffer.from(stringifyExact(await make()));
    this.sent.set(key, { sequence, json });
    return json;
  }
}
