import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { MONID, readDirectoryPage, type DirectoryEntry } from '@toolgate/contracts/billing';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { HOUR_MS, MINUTE_MS, SYSTEM } from '@toolgate/contracts/primitives';
import { Schema, type ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { SearchIndex } from './search';

const FRESH_MS = 6 * HOUR_MS;
const RETRY_MS = MINUTE_MS;

/** Monid's pages hold 50 endpoints, so this is forty times its catalogue. */
const MAX_PAGES = 2000;

/** By Monid's host. The catalogue is public, so workspaces share it. */
interface StoredCopy {
  _id: string;
  read_at: number;
  gzipped: Buffer;
}

export interface Copy {
  readAt: number;
  index: SearchIndex;
}

/** A stored copy of Monid's catalogue, which goes on serving while Monid is down. */
export class Directory {
  private readonly copies = new Map<string, Copy>();
  private readonly readings = new Map<string, Promise<Copy>>();
  private readonly triedAt = new Map<string, number>();

  private constructor(
    private readonly context: ServiceContext,
    private readonly stored: mongo.Collection<StoredCopy>,
  ) {}

  static async open(context: ServiceContext): Promise<Directory> {
    const schema = new Schema<StoredCopy>({ _id: String }, { strict: false });
    return new Directory(context, await context.database.bulkCollection('directories', schema));
  }

  /** Waits for Monid only if there is no copy at all. An old one is renewed in the background. */
  async copyFor(workspace: string): Promise<Copy> {
    const host = this.context.models.get(CONNECTIONS, workspace, MONID)?.host;
    if (host === undefined) {
      throw new ToolgateError('not_available', {
        why: 'Monid is not connected.',
        next_step: 'Ask the operator to add `monid` to the configuration.',
      });
    }
    const copy = this.copies.get(host) ?? (await this.load(host));
    if (copy === undefined) return this.renew(workspace, host);

    const now = Date.now();
    if (now - copy.readAt > FRESH_MS && now - (this.triedAt.get(host) ?? 0) > RETRY_MS) {
      this.renew(workspace, host).catch((err: unknown) => {
        this.context.log.warn({ err }, 'Monid’s directory could not be read again');
      });
    }
    return copy;
  }

  private async load(host: string): Promise<Copy | undefined> {
    const stored = await this.stored.findOne({ _id: host }, { promoteBuffers: true });
    if (stored === null) return undefined;
    const json = (await promisify(gunzip)(stored.gzipped)).toString();
    return this.hold(host, stored.read_at, JSON.parse(json) as DirectoryEntry[]);
  }

  private hold(host: string, readAt: number, entries: DirectoryEntry[]): Copy {
    const copy = { readAt, index: new SearchIndex(entries) };
    this.copies.set(host, copy);
    return copy;
  }

  private renew(workspace: string, host: string): Promise<Copy> {
    const reading =
      this.readings.get(host) ??
      this.read(workspace, host).finally(() => this.readings.delete(host));
    this.readings.set(host, reading);
    return reading;
  }

  private async read(workspace: string, host: string): Promise<Copy> {
    const read_at = Date.now();
    this.triedAt.set(host, read_at);
    const found = new Map<string, DirectoryEntry>();
    let cursor: string | undefined;
    for (let count = 0; count < MAX_PAGES; count += 1) {
      const page = await this.context.ask(readDirectoryPage, { ...SYSTEM, workspace }, { cursor });
      for (const entry of page.items) found.set(`${entry.provider} ${entry.endpoint}`, entry);
      if (page.next_cursor === null || page.next_cursor === cursor) break;
      cursor = page.next_cursor;
    }
    const entries = [...found.values()];
    const gzipped = await promisify(gzip)(JSON.stringify(entries));
    await this.stored.replaceOne({ _id: host }, { read_at, gzipped }, { upsert: true });
    return this.hold(host, read_at, entries);
  }
}
