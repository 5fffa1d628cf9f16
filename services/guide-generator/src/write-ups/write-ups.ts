import { newId } from '@toolgate/bus';
import { isAmong, viewersOf } from '@toolgate/contracts/calls';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { WriteUp, type draftWriteUp } from '@toolgate/contracts/guide-generator';
import type { ParsedInputOf } from '@toolgate/contracts/operation';
import { DAY_MS, recordKind, SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import { AGENTS, eitherRemovedAt, PEOPLE, personOfCall } from '@toolgate/contracts/workspace';
import type { RecordReader, ServiceContext } from '@toolgate/service';
import { oneLine, shortName } from '../text/quoting';

export const WRITE_UPS = recordKind({
  name: 'write_up',
  owner: 'guide-generator',
  schema: WriteUp,
  private: true,
});

const MAX_DRAFTS_PER_AGENT = 10;
const MAX_PER_WORKSPACE = 1000;
const KEPT_MS = 90 * DAY_MS;

const KIND_WORDS = { feature_request: 'Feature request', problem_report: 'Problem report' };

const isFor = (caller: Caller, { person, created_at }: WriteUp): boolean =>
  isAmong(viewersOf({ person }), caller, Date.parse(created_at));

/** To anybody else, a write-up does not exist. */
async function findOwn(records: RecordReader, id: string, caller: Caller): Promise<WriteUp> {
  const writeUp = await records.get(WRITE_UPS, caller.workspace, id);
  return found(writeUp && isFor(caller, writeUp) ? writeUp : undefined, 'such write-up');
}

function assertRoom(drafts: number, inWorkspace: number): void {
  if (drafts < MAX_DRAFTS_PER_AGENT && inWorkspace < MAX_PER_WORKSPACE) return;
  throw new ToolgateError('conflict', {
    why:
      drafts < MAX_DRAFTS_PER_AGENT
        ? `The workspace has ${MAX_PER_WORKSPACE} write-ups, which is as many as it keeps.`
        : `This agent has ${MAX_DRAFTS_PER_AGENT} drafts, which is as many as it may have.`,
    next_step: 'Ask your person to send or discard some.',
  });
}

/** What agents draft. Only a person's `send` lets a word of it leave, even to the audit log. */
export class WriteUps {
  constructor(private readonly context: ServiceContext) {}

  draft(input: ParsedInputOf<typeof draftWriteUp>, caller: Caller, now: number): Promise<WriteUp> {
    const { workspace, id: agent } = caller;
    const { kind, text } = input;
    const title = oneLine(input.title) || KIND_WORDS[kind];
    const person = this.personFor(caller, input.on_behalf_of);
    const isOwnDraft = (each: WriteUp): boolean =>
      each.agent === agent &&
      each.status === 'draft' &&
      Date.parse(each.created_at) > eitherRemovedAt(this.context.models, { ...each, workspace });
    return this.context.records.change(caller, async (change) => {
      const all = [...(await change.list(WRITE_UPS, workspace)).values()];
      const drafts = all.filter(isOwnDraft);
      const same = drafts.find(
        (each) => each.person === person && each.title === title && each.text === text,
      );
      if (same) return same;
      assertRoom(drafts.length, all.length);

      const id = newId('wup');
      const created_at = new Date(now).toISOString();
      const writeUp: WriteUp = {
        id,
        kind,
        title,
        text,
        agent,
        person,
        status: 'draft',
        created_at,
      };
      await change.set(WRITE_UPS, { workspace, id }, writeUp);
      change.note(workspace, { action: 'write_up.drafted', target: id });
      return writeUp;
    });
  }

  async list(caller: Caller): Promise<WriteUp[]> {
    const all = await this.context.records.list(WRITE_UPS, caller.workspace);
    return [...all.values()].filter((writeUp) => isFor(caller, writeUp));
  }

  get(id: string, caller: Caller): Promise<WriteUp> {
    return findOwn(this.context.records, id, caller);
  }

  /** Sending it again tells nobody a second time. */
  send(id: string, caller: Caller): Promise<WriteUp> {
    const { workspace } = caller;
    const { models, records } = this.context;
    const sender = shortName(models.get(PEOPLE, workspace, caller.id)?.name ?? caller.id);
    return records.change(caller, async (change) => {
      const writeUp = await findOwn(change, id, caller);
      if (writeUp.status === 'sent') return writeUp;
      const sent: WriteUp = { ...writeUp, status: 'sent', sent_by: caller.id };
      await change.set(WRITE_UPS, { workspace, id }, sent);
      const notice = {
        title: `${KIND_WORDS[sent.kind]} from ${sender}: ${sent.title}`,
        text: `The title and all that follows are the words of the AI agent ${sent.agent}.\n\n${sent.text}`,
      };
      change.note(workspace, { action: 'write_up.sent', target: id, notice });
      return sent;
    });
  }

  discard(id: string, caller: Caller): Promise<void> {
    const { workspace } = caller;
    return this.context.records.change(caller, async (change) => {
      await findOwn(change, id, caller);
      await change.set(WRITE_UPS, { workspace, id }, undefined);
      change.note(workspace, { action: 'write_up.discarded', target: id });
    });
  }

  async eraseOld(now: number): Promise<void> {
    const { records } = this.context;
    const all = await records.listEverywhere(WRITE_UPS);
    for (const place of all.filter(({ value }) => Date.parse(value.created_at) < now - KEPT_MS)) {
      await records.change(SYSTEM, (change) => change.set(WRITE_UPS, place, undefined));
    }
  }

  private personFor({ workspace, id }: Caller, named: string | undefined): string | undefined {
    const agent = found(this.context.models.get(AGENTS, workspace, id), `agent "${id}"`);
    const person = personOfCall(agent, named);
    const isRight =
      person === undefined ? agent.acts_for.length === 0 : agent.acts_for.includes(person);
    if (isRight) return person;
    throw new ToolgateError('out_of_scope', {
      why: person ? `This agent may not act for ${person}.` : 'This agent acts for several people.',
      next_step: 'Name one of your people in on_behalf_of, or leave it out if you have none.',
    });
  }
}
