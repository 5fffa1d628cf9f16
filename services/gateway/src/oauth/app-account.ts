import { ToolgateError } from '@toolgate/contracts/errors';
import type { Caller } from '@toolgate/contracts/primitives';
import { addAppToken, disconnectApp, getAgent, type Agent } from '@toolgate/contracts/workspace';
import { sha256, type ServiceContext } from '@toolgate/service';

/** To the authorization server, an account is one connected app's agent. */
export function accountIdOf(workspace: string, agent: string): string {
  return `${workspace}/${agent}`;
}

function asAgent(accountId: string): Caller {
  const [workspace = '', id = ''] = accountId.split('/');
  return { kind: 'agent', workspace, id };
}

/** Keeps the workspace service's agents and credentials in step with grants and tokens. */
export class AppAccounts {
  constructor(private readonly context: ServiceContext) {}

  /** Asked rather than read from memory, so that an outage shows before a refresh token is spent. */
  async find(accountId: string): Promise<Agent | undefined> {
    const agent = asAgent(accountId);
    try {
      return await this.context.ask(getAgent, agent, { id: agent.id });
    } catch (error) {
      if (error instanceof ToolgateError && error.problem.code === 'not_found') return undefined;
      throw error;
    }
  }

  /** From here on it is a credential like any key, which each gateway finds in memory. */
  async addToken(accountId: string, token: string, expiresAt: Date): Promise<void> {
    const input = { hash: sha256(token), expires_at: expiresAt.toISOString() };
    await this.context.ask(addAppToken, asAgent(accountId), input);
  }

  async disconnect(accountId: string): Promise<void> {
    await this.context.ask(disconnectApp, asAgent(accountId), {});
    await this.context.models.confirm();
  }
}
