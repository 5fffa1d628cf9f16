import { mkdirSync, mkdtempSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { coalesce } from '@toolgate/bus';
import { CONNECTIONS, FORMER_CONNECTIONS, MINUTE_MS, removedAt } from '@toolgate/contracts';
import { isWithin } from '@toolgate/servers';
import type { ServiceContext } from '@toolgate/service';
import type { Place } from '../../connection/address';

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const WHOLE = { recursive: true, force: true, maxRetries: 3 };

export interface Profile {
  name: string;
  /** The server's own home folder. */
  home: string;
  /** For what the server is told where to keep. */
  state: string;
  /** Until then it stays, even if its connection is removed. */
  release(): void;
}

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** The folders in which commands keep each caller's state, for as long as their connection lasts. */
export class Profiles {
  private readonly inUse = new Set<Profile>();
  private temporary?: string;

  constructor(private readonly context: ServiceContext) {
    context.onStop(async () => {
      if (this.temporary) await rm(this.temporary, WHOLE);
    });
    context.onStop(context.models.watch(CONNECTIONS, ({ after }) => after || this.sweepSoon()));
    context.every(MINUTE_MS, this.sweep);
  }

  /** On a read-only file system, as in the image, profiles last only as long as the connector. */
  get dataDir(): string {
    if (this.temporary) return this.temporary;
    const { dataDir } = this.context.settings;
    try {
      mkdirSync(dataDir, PRIVATE_FOLDER);
      return dataDir;
    } catch (err) {
      this.context.log.warn({ err }, 'Profiles are temporary. Set TOOLGATE_DATA_DIR to keep them');
      this.temporary = mkdtempSync(join(tmpdir(), 'toolgate-'));
      return this.temporary;
    }
  }

  use(place: Place, name: string): Profile {
    const folder = join(this.dataDir, 'profiles', place.workspace, this.folderNameOf(place), name);
    const [home, state] = [join(folder, 'home'), join(folder, 'state')];
    for (const part of [home, state]) mkdirSync(part, PRIVATE_FOLDER);
    const profile: Profile = {
      name,
      home,
      state,
      release: () => {
        this.inUse.delete(profile);
        if (!this.context.models.get(CONNECTIONS, place.workspace, place.id)) this.sweepSoon();
      },
    };
    this.inUse.add(profile);
    return profile;
  }

  /** A connection that takes the id of a removed one gets none of its profiles. */
  private folderNameOf({ workspace, id }: Place): string {
    return `${id}.${removedAt(this.context.models, FORMER_CONNECTIONS, workspace, id)}`;
  }

  private sweepSoon(): void {
    this.sweep().catch((err: unknown) => {
      this.context.log.warn({ err }, 'Removing a connection’s profiles will be tried again');
    });
  }

  private readonly sweep = coalesce(async (): Promise<void> => {
    const root = join(this.temporary ?? this.context.settings.dataDir, 'profiles');
    for (const workspace of await namesIn(root)) {
      for (const name of await namesIn(join(root, workspace))) {
        const folder = join(root, workspace, name);
        if (!this.isWanted(workspace, name, folder)) await rm(folder, WHOLE);
      }
    }
  });

  private isWanted(workspace: string, name: string, folder: string): boolean {
    const ids = [...this.context.models.list(CONNECTIONS, workspace).keys()];
    return (
      ids.some((id) => this.folderNameOf({ workspace, id }) === name) ||
      [...this.inUse].some((profile) => isWithin(profile.home, folder))
    );
  }
}
