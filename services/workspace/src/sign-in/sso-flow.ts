import { found, ToolgateError } from '@toolgate/contracts/errors';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import { beginSso, finishSso } from '@toolgate/contracts/workspace';
import type { Sealer, ServiceContext } from '@toolgate/service';
import { updateAccount } from './account';
import type { Directory } from './directory';
import { whoSwitchedProvider } from './who-switched-server';
import { finishOpenReset, noteSignIn } from './resets';
import { asPerson, startSession } from './sessions';
import type * as SsoClient from './sso-client';
import type { OpenProvider, SsoSettings } from './sso-settings';

const FLOW_MS = 15 * MINUTE_MS;

/** Sealed into a cookie, so that any replica can finish what another began. */
interface Flow extends SsoClient.Checks {
  return_to: string;
  expiresAt: number;
}

const placeOf = (workspace: string): string => `sso flow ${workspace}`;

function openFlow(sealer: Sealer, workspace: string, sealed: string): Flow {
  let flow: Flow | undefined;
  try {
    flow = sealer.open<Flow>(sealed, placeOf(workspace));
  } catch {
    flow = undefined;
  }
  if (flow && flow.expiresAt > Date.now()) return flow;
  throw new ToolgateError('sign_in_failed', {
    why: 'This sign-in took too long, or was begun in another browser.',
    next_step: 'Start it again.',
  });
}

/** Only an OAuth error code is passed on: the rest of an error may quote tokens. */
function providerFailure(error: unknown): ToolgateError {
  if (error instanceof ToolgateError) return error;
  const { error: oauthCode, code, name } = error as Record<string, string | undefined>;
  const reason = String(oauthCode ?? code ?? name).slice(0, 60);
  return new ToolgateError('upstream_failed', {
    why: `Signing in at the provider did not succeed (${reason}).`,
    next_step: 'Try again. If it lasts, ask an owner to check the issuer, client id and secret.',
  });
}

function notAccepted(by: string): ToolgateError {
  return new ToolgateError('forbidden', {
    why: `${by} named this provider after you joined, and you have not accepted it.`,
    next_step:
      'Sign in another way, then accept it in the console or with "toolgate sso accept". ' +
      'Or ask an owner to invite you again, which ends your vendor sign-ins.',
  });
}

export function serveSsoFlow(
  context: ServiceContext,
  { sealer, sso, directory }: { sealer: Sealer; sso: SsoSettings; directory: Directory },
): void {
  const { serve, records } = context;

  /** The client library is loaded when somebody first needs it. */
  async function atProvider<Result>(
    workspace: string,
    work: (client: typeof SsoClient, provider: OpenProvider) => Promise<Result>,
  ): Promise<Result> {
    const provider = found(await sso.open(workspace), 'single sign-on for this workspace');
    return work(await import('./sso-client'), provider).catch((error: unknown) => {
      throw providerFailure(error);
    });
  }

  serve(beginSso, async ({ workspace, return_to }) => {
    const { url, checks } = await atProvider(workspace, (client, provider) =>
      client.startAt(provider, sso.redirectUri(workspace)),
    );
    const flow: Flow = { ...checks, return_to, expiresAt: Date.now() + FLOW_MS };
    return { url, flow: sealer.seal(flow, placeOf(workspace)) };
  });

  serve(finishSso, async ({ workspace, flow: sealed, query }) => {
    const flow = openFlow(sealer, workspace, sealed);
    const callback = new URL(`${sso.redirectUri(workspace)}?${query}`);
    const { email, named_by } = await atProvider(workspace, async (client, provider) => ({
      email: await client.readVerifiedEmail(provider, callback, flow),
      named_by: provider.named_by,
    }));
    const [place] = await directory.find(email, workspace);
    if (place === undefined) {
      throw new ToolgateError('forbidden', {
        why: `Nobody in this workspace has the address ${email}.`,
        next_step: 'Ask an owner or admin to add you.',
      });
    }
    await finishOpenReset(context, place);
    const opened = await records.change(asPerson(place), async (change) => {
      const by = await whoSwitchedProvider(change, place, { named_by });
      if (by !== undefined) throw notAccepted(by);
      await noteSignIn(change, place);
      await updateAccount(change, place, { has_used_sso: true });
      return startSession(change, place, { method: 'sso', source: 'api' });
    });
    return { ...opened, return_to: flow.return_to };
  });
}
