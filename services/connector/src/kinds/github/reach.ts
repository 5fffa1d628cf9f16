import { organisationOf, type GitHubReach } from '@toolgate/contracts/connector';
import { rejected } from '../../adapter';

const QUOTED = /"[^"]*"/g;
const SCOPE_QUALIFIER = /\b(org|user|owner|repo|enterprise):/i;
const OR_OR_OPEN_QUOTE = /\bOR\b|"/;

/** What a connection may touch. GitHub's names are the same in any letter case. */
export class Reach {
  readonly organisations: string[];
  private readonly picked?: Set<string>;

  constructor({ organisations, repositories }: GitHubReach) {
    this.organisations = [...new Set(organisations.map((login) => login.toLowerCase()))];
    this.picked = repositories && new Set(repositories.map((name) => name.toLowerCase()));
  }

  approves(repository: string): boolean {
    return this.organisations.includes(organisationOf(repository));
  }

  includes(repository: string): boolean {
    return this.approves(repository) && (this.picked?.has(repository.toLowerCase()) ?? true);
  }

  assertIncludes(repository: string): void {
    this.organisation(organisationOf(repository));
    if (this.includes(repository)) return;
    throw rejected(`${repository} is not one of the picked repositories. See list_repositories.`);
  }

  /** The organisation that a call names, if it is approved. Unnamed, it is the only approved one. */
  organisation(named: string | undefined): string {
    const [only] = this.organisations.length === 1 ? this.organisations : [];
    const login = named?.toLowerCase() ?? only;
    if (login !== undefined && this.organisations.includes(login)) return login;
    throw rejected(`Name one of the approved organisations: ${this.organisations.join(', ')}.`);
  }

  /**
   * A search of one organisation or repository. GitHub adds further scopes to the first, so the
   * terms may hold none. What it finds must still be checked: a former name finds its repository.
   */
  search(
    terms: string,
    { organisation, repository }: { organisation?: string; repository?: string },
  ): { organisation: string; q: string } {
    const unquoted = terms.replace(QUOTED, ' ');
    if (
      terms.includes('\\"') ||
      SCOPE_QUALIFIER.test(unquoted) ||
      OR_OR_OPEN_QUOTE.test(unquoted)
    ) {
      throw rejected(
        'A query takes no org:, user:, owner: or repo:, no OR, and no open or escaped quotes. ' +
          'Give the organisation or repository as its own argument.',
      );
    }
    if (repository === undefined) {
      const login = this.organisation(organisation);
      return { organisation: login, q: `org:${login} ${terms}` };
    }
    this.assertIncludes(repository);
    return { organisation: organisationOf(repository), q: `repo:${repository} ${terms}` };
  }
}
