import { ERRORS, found, parseInput, ToolgateError, type Problem } from '@toolgate/contracts/errors';
import { VISITOR, type Caller } from '@toolgate/contracts/primitives';
import { connectApp, findSso, PEOPLE, signIn, WORKSPACES } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { errors, type default as Provider, type InteractionResults } from 'oidc-provider';
import type { Authenticator } from '../authenticator';
import { readBytes } from '../http/body';
import { refuseForgery } from '../sign-in/cookies';
import { sendPage } from '../sign-in/page';
import type { Exchange, Sessions } from '../sign-in/sessions';
import { accountIdOf } from './app-account';
import { displayName, redirectHost } from './client-rules';
import { consentPage, signInPage, type RequestingClient, type SignInForm } from './consent-page';
import { CONSENT_PATH, permissionsIn, resourceOf } from './metadata';

interface PendingConsent extends Exchange {
  requester: RequestingClient;
  clientId: string;
  resources: string[];
  path: string;
  caller?: Caller;
}

function staleRequest(): ToolgateError {
  return new ToolgateError('link_invalid', {
    why: 'This request to connect has expired, was already answered, or began in another browser.',
    next_step: 'Go back to the app, and connect again.',
  });
}

/** The page at which a person signs in, and says what an MCP client may do. It is always shown. */
export class Consent {
  constructor(
    private readonly context: ServiceContext,
    private readonly provider: Provider,
    private readonly authenticator: Authenticator,
    private readonly sessions: Sessions,
  ) {}

  async show(exchange: Exchange): Promise<void> {
    await this.render(await this.pendingOf(exchange));
  }

  async answer(exchange: Exchange): Promise<void> {
    refuseForgery(exchange.request, this.context.settings.publicUrl);
    const pending = await this.pendingOf(exchange);
    const form = new URLSearchParams((await readBytes(exchange.request)).toString());
    try {
      await this.act(pending, form);
    } catch (error) {
      if (!(error instanceof ToolgateError)) throw error;
      await this.render(pending, { problem: error.problem, email: form.get('email') ?? undefined });
    }
  }

  private async act(pending: PendingConsent, form: URLSearchParams): Promise<void> {
    switch (form.get('action')) {
      case 'sign-in':
        return this.signIn(pending, form);
      case 'sso':
        return this.startSso(pending, form.get('workspace')?.trim());
      case 'sign-out':
        await this.sessions.signOut(pending);
        return this.reload(pending);
      case 'allow':
        return pending.caller ? this.allow(pending, pending.caller, form) : this.reload(pending);
      default:
        return this.finish(pending, {
          error: 'access_denied',
          error_description: 'The person did not allow it.',
        });
    }
  }

  private async pendingOf(exchange: Exchange): Promise<PendingConsent> {
    const { request, response } = exchange;
    const { params, uid, result } = await this.provider
      .interactionDetails(request, response)
      .catch((error: unknown) => {
        throw error instanceof errors.SessionNotFound ? staleRequest() : error;
      });
    const clientId = params.client_id as string;
    const client = await this.provider.Client.find(clientId);
    if (client === undefined || result !== undefined) throw staleRequest();

    const requester = {
      name: displayName(client.clientName),
      host: redirectHost(params.redirect_uri as string),
      permissions: permissionsIn(params.scope),
    };
    const resources = [params.resource ?? resourceOf(this.context.settings.publicUrl)].flat();
    const caller = (await this.authenticator.sessionOf(request))?.caller;
    const path = `${CONSENT_PATH}/${uid}`;
    return { ...exchange, requester, clientId, resources: resources as string[], path, caller };
  }

  private async render(
    { response, requester, caller, path }: PendingConsent,
    shown: Pick<SignInForm, 'email' | 'workspaces'> & { problem?: Problem } = {},
  ): Promise<void> {
    const { ask, models, settings } = this.context;
    const { problem } = shown;
    const status = problem ? ERRORS[problem.code].status : 200;
    if (caller === undefined) {
      const sso = await ask(findSso, VISITOR, {});
      const form = { ...shown, ...sso, path, publicUrl: settings.publicUrl };
      return sendPage(response, status, signInPage(requester, form));
    }
    const { email, name } = models.get(PEOPLE, caller.workspace, caller.id) ?? {};
    const workspace = models.get(WORKSPACES, caller.workspace, caller.workspace)?.name;
    const who = { person: email ?? name ?? caller.id, workspace: workspace ?? caller.workspace };
    sendPage(response, status, consentPage(requester, { ...who, problem }));
  }

  private async signIn(pending: PendingConsent, form: URLSearchParams): Promise<void> {
    const { action, ...fields } = Object.fromEntries(form);
    const input = parseInput(signIn.input, fields);
    const { session, workspaces } = await this.sessions.signIn(input, pending);
    return session
      ? this.reload(pending)
      : this.render(pending, { email: input.email, workspaces });
  }

  private async startSso({ response, path }: PendingConsent, workspace?: string): Promise<void> {
    const { sso } = await this.context.ask(findSso, VISITOR, { workspace });
    const { url } = found(sso, 'single sign-on for a workspace with that id');
    response.redirect(303, `${url}?${new URLSearchParams({ return_to: path })}`);
  }

  private async allow(
    pending: PendingConsent,
    caller: Caller,
    form: URLSearchParams,
  ): Promise<void> {
    const { requester, clientId, resources } = pending;
    const ticked = form.getAll('permission');
    const permissions = requester.permissions.filter((asked) => ticked.includes(asked));
    if (permissions.length === 0) {
      const why = 'No permission is ticked.';
      throw new ToolgateError('invalid_request', { why, next_step: 'Tick one, or cancel.' });
    }
    const app = { name: requester.name, client_id: clientId, redirect_host: requester.host };
    const { id } = await this.context.ask(connectApp, caller, { ...app, permissions });

    const accountId = accountIdOf(caller.workspace, id);
    const grant = new this.provider.Grant({ accountId, clientId });
    const withheld = requester.permissions.filter((asked) => !permissions.includes(asked));
    for (const resource of resources) {
      grant.addResourceScope(resource, permissions.join(' '));
      if (withheld.length > 0) grant.rejectResourceScope(resource, withheld.join(' '));
    }
    const consent = { grantId: await grant.save() };
    await this.finish(pending, { login: { accountId, remember: false }, consent });
  }

  private reload({ response, path }: PendingConsent): void {
    response.redirect(303, this.context.settings.publicUrl + path);
  }

  private finish({ request, response }: PendingConsent, result: InteractionResults): Promise<void> {
    return this.provider.interactionFinished(request, response, result);
  }
}
