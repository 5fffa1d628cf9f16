import type { Answer } from '@toolgate/bus';
import { ToolgateError } from '@toolgate/contracts/errors';
import { sortKeys, stringifyExact } from '@toolgate/contracts/json';
import type { Operation, ParsedInputOf, Preconditions } from '@toolgate/contracts/operation';
import type { Actor, Caller, RecordKind } from '@toolgate/contracts/primitives';
import type { mongo } from 'mongoose';
import { sha256 } from '../crypto/digest';
import type { RecordReader } from './change';

/**
 * Reads what a person can set of one setting, or nothing if it does not exist. It leaves out what
 * changes by itself, such as health. Its hash is shown, so a secret is in it only sealed.
 */
export type ReadSetting<Input> = (
  input: Input,
  source: { caller: Caller; records: RecordReader; session?: mongo.ClientSession },
) => Promise<unknown>;

/** For a setting that is the whole of the record which the input's `id` names. */
export function recordOfId(kind: RecordKind<unknown>): ReadSetting<{ id: string }> {
  return ({ id }, { caller, records }) => records.get(kind, caller.workspace, id);
}

const VERSION_LENGTH = 32;

function versionOf(setting: unknown): string {
  return sha256(stringifyExact(sortKeys(setting ?? null))).slice(0, VERSION_LENGTH);
}

function assertHolds({ ifMatch, ifNoneMatch }: Preconditions, setting: unknown): void {
  const exists = setting !== undefined;
  const version = versionOf(setting);
  const fits = (given: string): boolean => (given === '*' ? exists : given === version);
  if (ifMatch && !ifMatch.some(fits)) throw new ToolgateError('changed_meanwhile');
  if (ifNoneMatch?.some(fits)) {
    throw new ToolgateError('changed_meanwhile', {
      why: 'One with this id exists already. Nothing was changed.',
      next_step: 'Choose another id, or change the one that exists.',
    });
  }
}

/** One request's preconditions, which are checked inside the first change that it commits. */
export class VersionCheck {
  /** Of the setting as the change left it. */
  version?: string;
  isCommitted = false;

  constructor(
    private readonly preconditions: Preconditions,
    private readonly read: (
      records: RecordReader,
      session?: mongo.ClientSession,
    ) => Promise<unknown>,
  ) {}

  async around<Result>(
    work: () => Promise<Result>,
    records: RecordReader,
    session?: mongo.ClientSession,
  ): Promise<Result> {
    const before = await this.read(records, session);
    // The work's own refusals come first, so a caller learns nothing of what they may not see.
    const result = await work();
    assertHolds(this.preconditions, before);
    this.version = versionOf(await this.read(records, session));
    return result;
  }
}

/** A symbol, so that it follows a copy of the caller and is never sent or stored with one. */
const CHECK = Symbol('version check');

/** The preconditions of this caller's request, unless a change has checked them already. */
export function pendingCheckOf(
  actor: Actor & { [CHECK]?: VersionCheck },
): VersionCheck | undefined {
  return actor[CHECK]?.isCommitted ? undefined : actor[CHECK];
}

/** The versions of a service's settings. A version is a hash, so nothing is stored for it. */
export class Versions {
  private readonly readers = new Map<string, ReadSetting<never>>();

  constructor(
    private readonly records: RecordReader,
    /** Brings the read models up to every change that is stored. */
    private readonly catchUp: () => Promise<void>,
  ) {}

  /** Says what the version covers, for this operation and every other with the same `setting`. */
  define<Of extends Operation>({ name, setting }: Of, read: ReadSetting<ParsedInputOf<Of>>): void {
    if (setting === undefined) throw new Error(`${name} names no setting.`);
    this.readers.set(setting, read);
  }

  /** Runs an operation's handler under its preconditions, and adds the setting's version. */
  async answer<Output>(
    { name, route, setting = '' }: Operation,
    request: { input: unknown; caller: Caller; preconditions: Preconditions },
    handle: (caller: Caller) => Output | Promise<Output>,
  ): Promise<Answer<Output>> {
    const { input, caller, preconditions } = request;
    const reader = this.readers.get(setting);
    if (reader === undefined) throw new Error(`No version is defined for ${name}.`);
    const read = (records: RecordReader, session?: mongo.ClientSession): Promise<unknown> =>
      reader(input as never, { caller, records, session });

    if (route?.method === 'GET') {
      // Otherwise an old value could go out with a new version, and be saved over a newer one.
      const version = versionOf(await read(this.records));
      await this.catchUp();
      return { output: await handle(caller), version };
    }
    const check = new VersionCheck(preconditions, read);
    const checked = { ...caller, [CHECK]: check };
    const output = await handle(checked);
    // A handler that found nothing to change has left the check undone.
    if (!check.isCommitted) await check.around(async () => undefined, this.records);
    return { output, version: check.version };
  }
}
