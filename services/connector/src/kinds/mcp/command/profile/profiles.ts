import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import {
  AGENTS,
  FORMER_AGENTS,
  FORMER_CONNECTIONS,
  FORMER_PEOPLE,
  PEOPLE,
  removedAt,
  RESETS,
} from '@toolgate/contracts/workspace';
import { isWithin } from '@toolgate/servers';
import type { ServiceContext } from '@toolgate/service';
import {
  callerSince,
  eachMinuteAndOnDemand,
  type Place,
  type SessionCaller,
} from '../../../../adapter';

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const WHOLE = { recursive: true, force: true, maxRetries: 3 };

/** Says whose a profile is. It lies beside the folders that the server is given. */
const CALLER_FILE = 'caller.json';

export interface Profile {
  name: string;
  /** The server's own home folder. */
  home: string;
  /** For the files whose place Toolgate gives the server, in an argument or a variable. */
  state: string;
  /** Until this is called, the profile stays, even if its connection or its caller is removed. */
  release(): void;
}

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

function callerIn(folder: string): Promise<SessionCaller | undefined> {
  return readFile(join(folder, CALLER_FILE), 'utf8')
    .then((text) => JSON.parse(text) as SessionCaller)
    .catch(() => undefined);
}

/** The folders in which commands keep each caller's state, while the caller and the connection last. */
export class Profiles {
  private readonly inUse = new Set<Profile>();
  private readonly sweepSoon: () => void;
  private temporary?: string;

  constructor(private readonly context: ServiceContext) {
    context.onStop(async () => {
      if (this.temporary) await rm(this.temporary, WHOLE);
    });
    this.sweepSoon = eachMinuteAndOnDemand(context, 'Removing profiles will be tried again', () =>
      this.sweep(),
    );
    context.onStop(context.models.watch(CONNECTIONS, ({ after }) => after || this.sweepSoon()));
    context.onStop(context.models.watch(FORMER_AGENTS, this.sweepSoon));
    context.onStop(context.models.watch(FORMER_PEOPLE, this.sweepSoon));
    context.onStop(context.models.watch(RESETS, this.sweepSoon));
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

  use(place: Place, name: string, caller?: SessionCaller): Profile {
    const folder = join(this.dataDir, 'profiles', place.workspace, this.folderNameOf(place), name);
    const [home, state] = [join(folder, 'home'), join(folder, 'state')];
    for (const part of [home, state]) mkdirSync(part, PRIVATE_FOLDER);
    if (caller) writeFileSync(join(folder, CALLER_FILE), JSON.stringify(caller));
    const profile: Profile = {
      name,
      home,
      state,
      release: () => {
        this.inUse.delete(profile);
        const isRemoved = !this.context.models.get(CONNECTIONS, place.workspace, place.id);
        if (isRemoved || this.hasLeft(place, caller)) this.sweepSoon();
      },
    };
    this.inUse.add(profile);
    return profile;
  }

  /** A connection that takes the id of a removed one gets none of its profiles. */
  private folderNameOf({ workspace, id }: Place): string {
    return `${id}.${removedAt(this.context.models, FORMER_CONNECTIONS, workspace, id)}`;
  }

  private hasLeft({ workspace, id }: Place, caller: SessionCaller | undefined): boolean {
    if (caller === undefined) return false;
    const since = callerSince(this.context.models, { ...caller, workspace }, id);
    return since > caller.since || this.isUnknown(workspace, caller);
  }

  /** A restore drops whoever came after its backup, and notes no removal. */
  private isUnknown(workspace: string, { agent, person }: SessionCaller): boolean {
    const { models } = this.context;
    const people = models.list(PEOPLE, workspace);
    // With no people at all, the read model has not loaded yet: every workspace has an owner.
    if (people.size === 0) return false;
    return !models.get(AGENTS, workspace, agent) || (person !== undefined && !people.has(person));
  }

  private async sweep(): Promise<void> {
    const root = join(this.temporary ?? this.context.settings.dataDir, 'profiles');
    for (const workspace of await namesIn(root)) {
      for (const name of await namesIn(join(root, workspace))) {
        const folder = join(root, workspace, name);
        const place = [...this.context.models.list(CONNECTIONS, workspace).keys()]
          .map((id) => ({ workspace, id }))
          .find((each) => this.folderNameOf(each) === name);
        await (place ? this.sweepCallers(place, folder) : this.removeUnlessInUse(folder));
      }
    }
  }

  private async sweepCallers(place: Place, connectionFolder: string): Promise<void> {
    for (const name of await namesIn(connectionFolder)) {
      const folder = join(connectionFolder, name);
      if (this.hasLeft(place, await callerIn(folder))) await this.removeUnlessInUse(folder);
    }
  }

  private async removeUnlessInUse(folder: string): Promise<void> {
    if (![...this.inUse].some(({ home }) => isWithin(home, folder))) await rm(folder, WHOLE);
  }
}
