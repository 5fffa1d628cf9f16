import { isJsonObject } from '@toolgate/contracts/json';
import {
  fixedUpstream,
  type Adapter,
  type CallFailure,
  type FixedTool,
  type HttpClient,
  type HttpReply,
} from '../../adapter';
import { refusalOf } from './vendor';

interface ProviderSetup {
  secret: string;
  base_url: string;
}

interface Provider<Setup> {
  host: string;
  /** `key` stands for the secret until a request leaves. */
  headers(key: string): Record<string, string>;
  tool(client: HttpClient, setup: Setup): FixedTool;
}

export function addressAt({ base_url }: ProviderSetup, path: string): string {
  return base_url.replace(/\/+$/, '') + path;
}

/** Both providers explain a refusal in a member of `error`. */
export function providerRefusal(reply: HttpReply, member: string): CallFailure {
  return refusalOf<{ error?: unknown }>(reply, ({ error }) => {
    const words = isJsonObject(error) ? error[member] : undefined;
    return typeof words === 'string' ? words : '';
  });
}

/** One tool, behind one key from the vault. Connecting sends nothing, since requests cost money. */
export function providerAdapter<Setup extends ProviderSetup>(
  provider: Provider<Setup>,
): Adapter<Setup> {
  return {
    describe({ base_url }) {
      const { host } = new URL(base_url);
      const badge = host === provider.host ? 'official' : undefined;
      return { worker_group: 'shared', host, badge };
    },
    urls: ({ base_url }) => [base_url],
    open(setup, { http, credentials }) {
      const { secret, base_url: url } = setup;
      const client = http({ url, headers: provider.headers(`{{secrets.${secret}}}`) });
      const hasKey = (): Promise<string> => credentials.secret(secret, new URL(url).hostname);
      return Promise.resolve(fixedUpstream([provider.tool(client, setup)], hasKey));
    },
  };
}
