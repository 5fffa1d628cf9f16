import { ToolgateError } from '@toolgate/contracts/errors';
import type { OutputOf, ParsedInputOf } from '@toolgate/contracts/operation';
import { VISITOR, type Caller } from '@toolgate/contracts/primitives';
import {
  checkPassword,
  closeSession,
  PEOPLE,
  readPasswordLink,
  redeemPasswordLink,
  replacePassword,
  type OpenedSession,
  type Person,
} from '@toolgate/contracts/workspace';
import type { Change, RecordReader, ServiceContext } from '@toolgate/service';
import { sourceAfter, tokensOf } from '../credential/tokens';
import { changeWorkspace, mustGet, type Place } from '../records';
import { refuseTakenEmail } from '../rules/emails';
import { accountOf, updateAccount } from './account';
import type { Directory } from './directory';
import type { Account } from './kinds';
import { openLink } from './links';
import { hashPassword, matchesHash } from './password-hash';
import { refuseWeakPassword } from './password-rules';
import { redeemLink } from './redeem';
import { asPerson, endSessions, nameWorkspace, startSession } from './sessions';

/** Each costs a password hash. Somebody who is in more workspaces must name one. */
const MAX_WORKSPACES_TRIED = 10;

interface Candidate {
  place: Place;
  password: NonNullable<Account['password']>;
}

/** Checking takes a while, and a reset that came in the meantime must win. */
async function requireUnchanged(
  change: Change,
  { place, password }: Pick<Account, 'password'> & { place: Place },
): Promise<void> {
  const account = await accountOf(change, place);
  if (account.password?.hash !== password?.hash) throw new ToolgateError('sign_in_failed');
}

/** People sign in by their address, so somebody without one gives it with their password. */
async function withEmail(reader: RecordReader, place: Place, given?: string): Promise<Person> {
  const before = await mustGet(reader, PEOPLE, place);
  if (before.email !== undefined) return before;
  if (given === undefined) {
    throw new ToolgateError('invalid_request', {
      why: 'You have no e-mail address to sign in with yet.',
      next_step: 'Give an address of your own along with the password.',
      fields: ['email'],
    });
  }
  const after = { ...before, email: given };
  refuseTakenEmail(await reader.list(PEOPLE, place.workspace), { before, after });
  return after;
}

async function hashIfStrong(
  reader: RecordReader,
  place: Place,
  { password, email }: { password: string; email?: string },
): Promise<string> {
  refuseWeakPassword(password, place.workspace, await withEmail(reader, place, email));
  return hashPassword(password);
}

export class Passwords {
  constructor(
    private readonly context: ServiceContext,
    private readonly directory: Directory,
  ) {}

  serve(): void {
    const { serve, records } = this.context;
    serve(checkPassword, (input) => this.check(input));
    serve(redeemPasswordLink, (input) => this.redeem(input));
    serve(replacePassword, (input, caller) => this.replace(input, caller));

    serve(readPasswordLink, async ({ link_token }) => {
      const { place, person, account } = await openLink(records, link_token, Date.now());
      const workspace = await nameWorkspace(records, place.workspace);
      return { workspace, person, has_password: account.password !== undefined };
    });

    serve(closeSession, async ({ session }, caller) => {
      await records.change(caller, (change) => endSessions(change, caller, (id) => id === session));
      return {};
    });
  }

  private async check(
    input: ParsedInputOf<typeof checkPassword>,
  ): Promise<OutputOf<typeof checkPassword>> {
    const { records } = this.context;
    const fitting = await this.findFitting(input);
    const workspaces = await Promise.all(
      fitting.map(({ place }) => nameWorkspace(records, place.workspace)),
    );
    const [only, another] = fitting;
    if (only === undefined) throw new ToolgateError('sign_in_failed');
    if (another !== undefined) return { workspaces };

    const opened = await records.change(asPerson(only.place), async (change) => {
      await requireUnchanged(change, only);
      return startSession(change, only.place, { method: 'password', source: only.password.source });
    });
    return { workspaces, opened };
  }

  private async findFitting(input: ParsedInputOf<typeof checkPassword>): Promise<Candidate[]> {
    const candidates: Candidate[] = [];
    for (const place of await this.directory.findAll(input.email, input.workspace)) {
      const { password } = await accountOf(this.context.records, place);
      if (password && candidates.push({ place, password }) === MAX_WORKSPACES_TRIED) break;
    }
    if (candidates.length === 0) await matchesHash(input.password, undefined);

    const fitting: Candidate[] = [];
    for (const candidate of candidates) {
      if (fitting.some(({ place }) => place.workspace === candidate.place.workspace)) continue;
      if (await matchesHash(input.password, candidate.password.hash)) fitting.push(candidate);
    }
    if (fitting.length === 0) this.noteRefusal(candidates);
    return fitting;
  }

  /** Not waited for, or the time of the answer would tell that the address is known. */
  private noteRefusal(candidates: Candidate[]): void {
    const { records, log } = this.context;
    if (candidates.length === 0) return;
    records
      .change(VISITOR, async (change) => {
        for (const { place } of candidates) {
          change.note(place.workspace, { action: 'person.sign_in_refused', target: place.id });
        }
      })
      .catch((err: unknown) => log.warn({ err }, 'A refused sign-in could not be recorded'));
  }

  private async redeem(input: ParsedInputOf<typeof redeemPasswordLink>): Promise<OpenedSession> {
    const { context } = this;
    const { place } = await openLink(context.records, input.link_token, Date.now());
    const hash = await hashIfStrong(context.records, place, input);

    return redeemLink(context, input.link_token, async (change, { link: { source } }) => {
      await change.set(PEOPLE, place, await withEmail(change, place, input.email));
      await updateAccount(change, place, { password: { hash, source } });
      change.note(place.workspace, { action: 'password.set', target: place.id });
      await endSessions(change, place);
      return startSession(change, place, { method: 'link', source });
    });
  }

  private async replace(
    input: ParsedInputOf<typeof replacePassword>,
    caller: Caller,
  ): Promise<OutputOf<typeof replacePassword>> {
    const { records } = this.context;
    const { workspace, id } = caller;
    const place = { workspace, id };
    const { password } = await accountOf(records, place);
    if (password && !(await matchesHash(input.current_password ?? '', password.hash))) {
      throw new ToolgateError('forbidden', {
        why: 'The current password is wrong.',
        next_step: 'Ask for a reset by e-mail, or ask an owner for a link.',
        fields: ['current_password'],
      });
    }
    const hash = await hashIfStrong(records, place, input);

    await changeWorkspace(this.context, caller, async (change) => {
      await requireUnchanged(change, { place, password });
      const source = password?.source ?? sourceAfter(await tokensOf(change, workspace, id));
      await change.set(PEOPLE, place, await withEmail(change, place, input.email));
      await updateAccount(change, place, { password: { hash, source }, links: {} });
      change.note(workspace, {
        action: password ? 'password.changed' : 'password.set',
        target: id,
      });
      await endSessions(change, place, (session) => session !== input.session);
    });
    return {};
  }
}
