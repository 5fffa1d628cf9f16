import type { ConfigFault, ConfigInput } from '@toolgate/contracts/config';
import { API_SETUPS, Kind, kindsIn, OAuthSetup, type Setups } from '@toolgate/contracts/connector';
import type { App } from '@toolgate/contracts/policy';
import { APPS, appNamed } from './catalogue';

/** How a connection names an app of the catalogue, and signs in to it. */
export interface AppChoice {
  app?: string;
  key?: string;
  oauth?: Partial<OAuthSetup>;
}

type Choice = AppChoice & Partial<Record<Kind, unknown>>;

function kindOf(app: App): Kind | undefined {
  return Kind.safeParse(app.kind).data;
}

/** An app that rests on a kind of connection is offered only where that kind is built in. */
export function isConnectable(app: App): boolean {
  return app.addresses.length > 0 || app.kind === undefined || kindOf(app) !== undefined;
}

function faultOfSignIn(
  { name, sign_in: methods }: App,
  { key, oauth }: Choice,
): string | undefined {
  const takesOwnApp = methods.includes('own_app') || methods.includes('oauth');
  if (key !== undefined && oauth !== undefined) return 'Give either "key" or "oauth", not both';
  if (key !== undefined) {
    return methods.includes('key') ? undefined : `${name} takes no key. Sign in with "oauth"`;
  }
  if (methods.includes('oauth') || (takesOwnApp && oauth?.client_id !== undefined)) {
    return undefined;
  }
  const ways = [
    takesOwnApp && 'the "oauth.client_id" of your own app',
    methods.includes('key') && 'a "key"',
  ];
  return `${name} needs ${ways.filter(Boolean).join(', or ')}`;
}

/** Why a connection's `app`, `key` and `oauth` do not give it a set-up. It quotes no value. */
export function faultOfChoice(choice: Choice): string | undefined {
  const app = appNamed(choice.app);
  if (choice.app !== undefined && !(app && isConnectable(app))) {
    const ids = APPS.filter(isConnectable).map(({ id }) => id);
    return `The catalogue has no such app. It has ${ids.sort().join(', ')}`;
  }
  const [ownKind] = kindsIn(choice);
  const hasSignIn = choice.key !== undefined || choice.oauth !== undefined;
  if (ownKind !== undefined) {
    return hasSignIn ? `With "${ownKind}", the sign-in belongs inside it` : undefined;
  }
  if (app === undefined) return hasSignIn ? '"key" and "oauth" go with "app"' : undefined;
  if (app.addresses.length > 0) return faultOfSignIn(app, choice);
  const kind = kindOf(app) ?? 'mcp';
  const needsNothing = !hasSignIn && API_SETUPS[kind].safeParse({}).success;
  return needsNothing ? undefined : `${app.name} needs its set-up under "${kind}"`;
}

export function faultsOfApps({ connections = [] }: ConfigInput): ConfigFault[] {
  return connections.flatMap((connection, index) => {
    const message = faultOfChoice(connection);
    return message === undefined ? [] : { path: ['connections', index, 'app'], message };
  });
}

/** The set-up that an app stands for, given a choice without a fault. */
export function setupOfApp(app: App, { key, oauth }: AppChoice): Setups {
  const [url] = app.addresses;
  if (url === undefined) {
    const kind = kindOf(app) as Kind;
    return { [kind]: API_SETUPS[kind].parse({}) };
  }
  if (key !== undefined) return { mcp: { url, headers: { Authorization: app.key_prefix + key } } };
  const scopes = oauth?.scopes ?? (app.scopes.length > 0 ? app.scopes : undefined);
  return { mcp: { url, headers: {}, oauth: OAuthSetup.parse({ ...oauth, scopes }) } };
}
