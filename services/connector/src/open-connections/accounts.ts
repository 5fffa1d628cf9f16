import { SHARED_ACCOUNT, type SignInMode } from '@toolgate/contracts/connector';
import type { Place, Tokens } from '../adapter';
import type { SignIns } from '../sign-in/sign-ins';

/** How many members' links are tried before a connection counts as failed. */
const MAX_LISTERS = 3;

/** One connection's sign-ins, and which of them its tools are listed with. */
export class Accounts implements Tokens {
  private lister?: string;

  constructor(
    private readonly signIns: SignIns,
    private readonly place: Place,
    readonly mode: SignInMode,
  ) {}

  of(person: string | undefined): string | undefined {
    return this.mode === 'each_member' ? person : undefined;
  }

  defaultAccount(): string | undefined {
    return this.mode === 'shared' ? SHARED_ACCOUNT : this.lister;
  }

  isActive(account: string | undefined): boolean {
    return this.signIns.isActive(this.place, account ?? SHARED_ACCOUNT);
  }

  get isAnybodySignedIn(): boolean {
    return this.signIns.accountsOf(this.place).length > 0;
  }

  get expiry(): string | undefined {
    return this.signIns.expiryOf(this.place);
  }

  tokenOf(account: string | undefined): Promise<string> {
    return this.signIns.tokenOf(this.place, account ?? SHARED_ACCOUNT);
  }

  refused(account: string | undefined, token: string): void {
    this.signIns.refused(this.place, account ?? SHARED_ACCOUNT, token);
  }

  /** One member's dead link is no fault of the connection's, so `work` is tried with others too. */
  async withAny<Result>(work: () => Promise<Result>): Promise<Result> {
    let failure: unknown = new Error('Nobody is signed in.');
    for (const account of this.signIns.accountsOf(this.place).slice(0, MAX_LISTERS)) {
      this.lister = account;
      try {
        return await this.asLister(work);
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  /** A token that the server refuses is replaced, and the new one gets a try. */
  private async asLister<Result>(work: () => Promise<Result>): Promise<Result> {
    const token = await this.tokenOf(this.lister);
    return work().catch(async (error: unknown) => {
      if ((await this.tokenOf(this.lister)) === token) throw error;
      return work();
    });
  }
}
