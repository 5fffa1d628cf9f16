import { PEOPLE, type Person } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { credentialsOf } from '../credential/keyring';
import type { Place } from '../records';
import { accountOf, isInUse } from './account';

/** Finds people by e-mail address, in any letter case and across workspaces. */
export class Directory {
  private readonly byEmail = new Map<string, Map<Person, string>>();

  constructor(private readonly context: ServiceContext) {
    context.models.watch(PEOPLE, ({ workspace, before, after }) => {
      if (before?.email) this.forget(before.email.toLowerCase(), before);
      if (!after?.email) return;
      const email = after.email.toLowerCase();
      this.byEmail.set(email, (this.byEmail.get(email) ?? new Map()).set(after, workspace));
    });
  }

  /** One person for each workspace. */
  async find(email: string, inWorkspace?: string): Promise<Place[]> {
    const firsts = new Map<string, Place>();
    for (const place of await this.findAll(email, inWorkspace)) {
      if (!firsts.has(place.workspace)) firsts.set(place.workspace, place);
    }
    return [...firsts.values()];
  }

  /** Stored data may have one address twice in a workspace. Whoever had it first then comes first. */
  async findAll(email: string, inWorkspace?: string): Promise<Place[]> {
    const places = [...(this.byEmail.get(email.toLowerCase()) ?? [])]
      .map(([{ id }, workspace]) => ({ workspace, id }))
      .filter(({ workspace }) => inWorkspace === undefined || workspace === inWorkspace);
    if (new Set(places.map(({ workspace }) => workspace)).size === places.length) return places;

    const ranked = await Promise.all(
      places.map(async (place) => ({ place, rank: await this.rankOf(place) })),
    );
    return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ place }) => place);
  }

  /** Owners and those who have signed in sort first, then by the age of their oldest credential. */
  private async rankOf(place: Place): Promise<string> {
    const { records, models } = this.context;
    const { workspace, id } = place;
    const isOwner = models.get(PEOPLE, workspace, id)?.role === 'owner';
    const isSettled = isOwner || isInUse(await accountOf(records, place));
    const credentials = await credentialsOf(records, workspace, { kind: 'person', id });
    const [oldest = 'never'] = credentials.map(({ created_at }) => created_at).sort();
    return `${isSettled ? 0 : 1} ${oldest} ${id}`;
  }

  private forget(email: string, person: Person): void {
    const people = this.byEmail.get(email);
    people?.delete(person);
    if (people?.size === 0) this.byEmail.delete(email);
  }
}
