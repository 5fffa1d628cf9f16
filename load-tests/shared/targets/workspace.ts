import { randomBytes } from 'node:crypto';
import { ToolgateClient } from '@toolgate/client';
import { summarizeActivity } from '@toolgate/contracts/audit';
import { applyConfig, type ConfigInput } from '@toolgate/contracts/config';
import { listConnections } from '@toolgate/contracts/connector';
import { deleteWorkspace } from '@toolgate/contracts/workspace';
import { MONID_KEY, startMonid, usd, waitFor, type MonidStandIn } from '@toolgate/testing';
import { InvalidArgumentError } from 'commander';
import { positiveInteger } from '../options';
import { CONNECTIONS, keyOf, upstreamName, WRITE_EVERY } from './tool-names';
import { RAISED_LIMITS, type Deployment } from './toolgate';
import { Upstream } from './upstream';

export interface Size {
  agents: number;
  tools: number;
}

/** What the connection `limited` allows. */
export const DAILY_LIMIT = 100;

const PAID_ENDPOINT = { provider: 'load', endpoint: '/echo' };
const PATIENCE = { timeoutMs: 120_000 };

export function toolCount(text: string): number {
  const step = CONNECTIONS * WRITE_EVERY;
  if (positiveInteger(text) % step === 0) return Number(text);
  throw new InvalidArgumentError(`Give a multiple of ${step}.`);
}

function connectionsAt(origin: string): ConfigInput['connections'] {
  const connection = (id: string) =>
    ({ id, mcp: { url: `${origin}/${id}` }, limits: RAISED_LIMITS, tools: { '*': {} } }) as const;
  return [
    ...Array.from({ length: CONNECTIONS }, (_, index) => connection(`app${index}`)),
    {
      ...connection('held'),
      tools: { '*': { mode: 'needs_approval' }, [upstreamName(0)]: { mode: 'blocked' } },
    },
    { ...connection('hanging'), timeout_seconds: 600 },
    { ...connection('limited'), limits: { ...RAISED_LIMITS, per_day: DAILY_LIMIT } },
  ];
}

/** A workspace to put under load, with the servers behind it. Every check is on. */
export class Workspace {
  readonly secret = randomBytes(24).toString('hex');
  readonly owner: ToolgateClient;
  readonly operator: ToolgateClient;
  readonly upstream: Upstream;
  private monid?: MonidStandIn;

  constructor(
    readonly deployment: Deployment,
    readonly size: Size,
    readonly id = `load-${randomBytes(6).toString('hex')}`,
  ) {
    this.owner = this.as('owner');
    this.operator = new ToolgateClient({ url: deployment.url, token: deployment.operatorKey });
    this.upstream = new Upstream(size.tools);
  }

  as(holder: number | 'owner', url = this.deployment.url): ToolgateClient {
    return new ToolgateClient({ url, token: keyOf(this.secret, holder), retries: 0 });
  }

  async create(): Promise<this> {
    await this.upstream.listen();
    const price = { type: 'PER_CALL', amount: usd(0.0001) };
    this.monid = await startMonid([
      { ...PAID_ENDPOINT, price, input: { body: {} }, run: (output) => ({ micros: 100, output }) },
    ]);
    await this.apply();
    await waitFor(async () => {
      const { items } = await this.owner.run(listConnections, {});
      const unready = items.find(({ status }) => status !== 'ready');
      if (unready) throw new Error(`A connection is not ready: ${JSON.stringify(unready)}`);
      return true;
    }, PATIENCE);
    return this;
  }

  async apply(): Promise<void> {
    await this.operator.run(applyConfig, { config: this.configuration() });
  }

  async remove(): Promise<void> {
    await this.operator.run(deleteWorkspace, { id: this.id });
  }

  /** Totals so far, once no call is running any more. */
  async settled(): Promise<{ recorded: number; succeeded: number; seen: number }> {
    const { total, by_status } = await waitFor(async () => {
      const summary = await this.owner.run(summarizeActivity, {});
      if (summary.by_status.running)
        throw new Error(`Calls never ended: ${JSON.stringify(summary)}`);
      return summary;
    }, PATIENCE);
    const seen = this.upstream.calls + (this.monid?.runs.length ?? 0);
    return { recorded: total, succeeded: by_status.succeeded ?? 0, seen };
  }

  private configuration(): ConfigInput {
    const agents = Array.from({ length: this.size.agents }, (_, index) => ({
      id: `agent-${index}`,
      level: 4,
      key: keyOf(this.secret, index),
    }));
    return {
      workspace: { id: this.id, name: 'Load test' },
      people: [{ id: 'owner', role: 'owner', token: keyOf(this.secret, 'owner') }],
      agents,
      connections: connectionsAt(this.upstream.url),
      monid: {
        api_key: MONID_KEY,
        base_url: this.monid?.url,
        opening_credits_usd: 1000,
        limits: RAISED_LIMITS,
        endpoints: [
          { id: 'paid', ...PAID_ENDPOINT, agents: agents.map(({ id }) => id), read_only: true },
        ],
      },
    };
  }
}
