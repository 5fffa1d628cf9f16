import type { Caller } from '@toolgate/contracts/primitives';
import { addAppToken, disconnectApp, getAgent, type Agent } from '@toolgate/contracts/workspace';
import { sha256, type ServiceContext } from '@toolgate/service';
import { tolerate } from '../tolerate';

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
  find(accountId: string): Promise<Agent | undefined> {
    const agent = asAgent(accountId);
    return this.context.ask(getAgent, agent, { id: agent.id }).catch(tolerate('not_found'));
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
