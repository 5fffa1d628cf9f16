import { secretRemover, type SecretRemover } from '../redaction/secret-remover';
import { namesIn, withSecrets } from '../vault/references';
import type { Vault } from '../vault/vault';

/** A reply may echo a value that was replaced while its request was under way. */
const VALUES_KEPT = 2;

export interface HttpOptions {
  /** Requests go to this origin alone. */
  url: string;
  /** From the set-up, and sent with every request. Only these may name secrets of the vault. */
  headers?: Record<string, string>;
  /** Adds the bearer token of the call's sign-in. */
  signIn?: boolean;
  /** A redirect is the reply, for an adapter that must know where each request goes. */
  noRedirects?: boolean;
}

/** The sign-ins of one connection. */
export interface Tokens {
  /** The account to name in a call that is approved by, or else made for, this person. */
  of(person: string | undefined): string | undefined;
  /** The account that tools are listed with. */
  defaultAccount(): string | undefined;
  tokenOf(account: string | undefined): Promise<string>;
  refused(account: string | undefined, token: string): void;
}

function remember(values: Map<string, string[]>, name: string, value: string): boolean {
  const known = values.get(name) ?? [];
  if (known.includes(value)) return false;
  values.set(name, [value, ...known].slice(0, VALUES_KEPT));
  return true;
}

/** Hands out one connection's credentials, and remembers them so that no reply can echo them. */
export class Credentials {
  /** The vault's names that it has asked for, whether or not they were set. */
  readonly wanted = new Set<string>();
  private readonly secrets = new Map<string, string[]>();
  private readonly bearers = new Map<string, string[]>();
  private readonly removers = new Map<string, SecretRemover>();

  constructor(
    private readonly workspace: string,
    private readonly vault: Pick<Vault, 'secret' | 'setting'>,
    private readonly written: string[],
    readonly tokens?: Tokens,
  ) {}

  /** A secret of the vault, if it may go to this host name. Ask anew for each request. */
  async secret(name: string, host: string): Promise<string> {
    this.wanted.add(name);
    const { value, isPlain } = await this.vault.secret(this.workspace, name, host);
    if (!isPlain) this.hide(`vault ${name}`, value);
    return value;
  }

  /** A field of the vault that is no secret, such as a host or an account id, if it is set. */
  setting(name: string): Promise<string | undefined> {
    this.wanted.add(name);
    return this.vault.setting(this.workspace, name);
  }

  /** For an adapter that opens without its secrets: says which ones its calls will fill in. */
  willFill(texts: string[]): void {
    for (const name of texts.flatMap(namesIn)) this.wanted.add(name);
  }

  /** Fills in each `{{secrets.name}}`. Only for text from the set-up, never from a call. */
  async fill(text: string, host: string): Promise<string> {
    const values = new Map<string, string>();
    for (const name of namesIn(text)) values.set(name, await this.secret(name, host));
    return withSecrets(text, values);
  }

  /** Keeps a credential that the adapter has derived or been issued out of replies. */
  hide(name: string, value: string): void {
    if (remember(this.secrets, name, value)) this.removers.clear();
  }

  async headersFor(
    { url, headers = {}, signIn }: HttpOptions,
    account: string | undefined,
  ): Promise<Record<string, string>> {
    const { hostname } = new URL(url);
    const filled: Record<string, string> = {};
    for (const [name, value] of Object.entries(headers)) {
      filled[name.toLowerCase()] = (await this.fill(value, hostname)).trim();
    }
    if (signIn && this.tokens) {
      const holder = this.holderOf(account);
      const token = await this.tokens.tokenOf(account ?? this.tokens.defaultAccount());
      if (remember(this.bearers, holder, token)) this.removers.delete(holder);
      filled.authorization = `Bearer ${token}`;
    }
    return filled;
  }

  /** The server answered 401 to a request with these headers, so its token is to be replaced. */
  refused(account: string | undefined, { authorization = '' }: Record<string, string>): void {
    this.tokens?.refused(this.holderOf(account), authorization.slice('Bearer '.length));
  }

  removerFor(account: string | undefined): SecretRemover {
    const holder = this.holderOf(account);
    let remover = this.removers.get(holder);
    if (remover === undefined) {
      const handedOut = [...this.secrets.values(), this.bearers.get(holder) ?? []].flat();
      remover = secretRemover([...this.written, ...handedOut]);
      this.removers.set(holder, remover);
    }
    return remover;
  }

  private holderOf(account: string | undefined): string {
    return account ?? this.tokens?.defaultAccount() ?? '';
  }
}
