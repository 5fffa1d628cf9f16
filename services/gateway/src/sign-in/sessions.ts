import { parseInput } from '@toolgate/contracts/errors';
import type { Operation, OutputOf, ParsedInputOf } from '@toolgate/contracts/operation';
import { VISITOR, type Caller } from '@toolgate/contracts/primitives';
import {
  changePassword,
  checkPassword,
  claimToken,
  closeSession,
  findSso,
  readPasswordLink,
  redeemPasswordLink,
  replacePassword,
  requestPasswordReset,
  setPassword,
  signIn,
  signOut,
  type OpenedSession,
  type Session,
} from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import type { Request, Response } from 'express';
import type { Authenticator } from '../authenticator';
import { sourceOf, type Throttle } from './throttle';

export interface Exchange {
  request: Request;
  response: Response;
}

type Handler = (input: unknown, exchange: Exchange, caller: Caller) => Promise<unknown>;

function handler<Of extends Operation>(
  operation: Of,
  handle: (input: ParsedInputOf<Of>, exchange: Exchange, caller: Caller) => Promise<OutputOf<Of>>,
): [string, Handler] {
  return [
    operation.name,
    (input, exchange, caller) =>
      handle(parseInput(operation.input, input) as ParsedInputOf<Of>, exchange, caller),
  ];
}

/** The gateway's part in signing in: the cookie and the throttle. Workspace checks the password. */
export class Sessions {
  /** By the name of the operation. */
  readonly handlers = new Map([
    handler(signIn, (input, exchange) => this.signIn(input, exchange)),
    handler(signOut, (_, exchange) => this.signOut(exchange)),
    handler(setPassword, (input, exchange) => this.setPassword(input, exchange)),
    handler(changePassword, (input, { request }, caller) => this.change(input, request, caller)),
    handler(requestPasswordReset, async (input, { request }) => {
      await this.throttle.take('resetsBySource', sourceOf(request));
      await this.throttle.take('resets', input.email);
      return this.context.ask(requestPasswordReset, VISITOR, input);
    }),
    this.counted(readPasswordLink),
    this.counted(claimToken),
    this.counted(findSso),
  ]);

  constructor(
    private readonly context: ServiceContext,
    private readonly authenticator: Authenticator,
    readonly throttle: Throttle,
  ) {}

  async signIn(
    input: ParsedInputOf<typeof signIn>,
    { request, response }: Exchange,
  ): Promise<OutputOf<typeof signIn>> {
    const { opened, workspaces } = await this.guess(input.email, request, () =>
      this.context.ask(checkPassword, VISITOR, input),
    );
    return { session: opened ? this.adopt(opened, response) : null, workspaces };
  }

  async signOut({ request, response }: Exchange): Promise<OutputOf<typeof signOut>> {
    const current = await this.authenticator.sessionOf(request);
    if (current) await this.context.ask(closeSession, current.caller, { session: current.id });
    this.authenticator.sessionCookie.clear(response);
    return {};
  }

  adopt({ session, secret }: OpenedSession, response: Response): Session {
    this.authenticator.sessionCookie.set(response, secret, new Date(session.expires_at));
    return session;
  }

  private async setPassword(
    input: ParsedInputOf<typeof setPassword>,
    { request, response }: Exchange,
  ): Promise<Session> {
    await this.throttle.take('visits', sourceOf(request));
    const opened = await this.context.ask(redeemPasswordLink, VISITOR, input);
    return this.adopt(opened, response);
  }

  private async change(
    input: ParsedInputOf<typeof changePassword>,
    request: Request,
    caller: Caller,
  ): Promise<OutputOf<typeof changePassword>> {
    const session = (await this.authenticator.sessionOf(request))?.id;
    return this.guess(`${caller.workspace}/${caller.id}`, request, () =>
      this.context.ask(replacePassword, caller, { ...input, session }),
    );
  }

  /**
   * Throttles a password check. A right password refunds only its own attempt: an address may have
   * accounts in several workspaces, and knowing one password must not buy guesses at the rest.
   */
  private async guess<Result>(
    account: string,
    request: Request,
    attempt: () => Promise<Result>,
  ): Promise<Result> {
    const { throttle } = this;
    const source = sourceOf(request);
    await throttle.take('visits', source);
    await throttle.take('source', source);
    await throttle.take('account', account);
    const result = await attempt();
    await Promise.all([throttle.giveBack('source', source), throttle.giveBack('account', account)]);
    return result;
  }

  private counted<Of extends Operation>(operation: Of): [string, Handler] {
    return handler(operation, async (input, { request }) => {
      await this.throttle.take('visits', sourceOf(request));
      return this.context.ask<Operation>(operation, VISITOR, input) as Promise<OutputOf<Of>>;
    });
  }
}
