import { auditLag } from '@toolgate/contracts/audit';
import { ToolgateError, type ErrorCode } from '@toolgate/contracts/errors';
import { pingPolicy } from '@toolgate/contracts/policy';
import { REQUEST_FRESH_MS, SECOND_MS, SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import { waitAtMost, type ServiceContext } from '@toolgate/service';
import { AdmissionUsage } from './admission-usage';

const MAX_RECORD_LAG_MS = 30 * SECOND_MS;

/** A health probe to a dead replica must not delay the next probe. A late answer still counts. */
const AWAIT_ANSWERS_MS = SECOND_MS / 2;

/** Between probes of services in the same process, while they answer and no calls come. */
const RESTING_PROBE_MS = 2 * SECOND_MS;

const TURNED_AWAY = {
  name: 'toolgate_calls_turned_away_total',
  help: 'Calls that were past an admission limit, or could not have been checked or recorded.',
};

/** Turns calls away, before anything is stored, if they are too many or could not be decided or recorded. */
export class Admission {
  private policyAnsweredAt = -Infinity;
  private recordedThrough = -Infinity;
  private readonly gateway: AdmissionUsage;
  private readonly agents = new Map<string, AdmissionUsage>();

  constructor(private readonly context: ServiceContext) {
    this.gateway = new AdmissionUsage(context.settings.admission.gateway);
    context.metrics.counter(TURNED_AWAY, ['']);
  }

  async runOnce(): Promise<void> {
    const { ask } = this.context;
    const askedAt = Date.now();
    for (const [agent, usage] of this.agents) {
      if (usage.isUnused(askedAt)) this.agents.delete(agent);
    }
    if (this.isResting(askedAt)) return;
    const answers = Promise.allSettled([
      ask(pingPolicy, SYSTEM, {}).then(() => {
        this.policyAnsweredAt = Math.max(this.policyAnsweredAt, askedAt);
      }),
      ask(auditLag, SYSTEM, {}).then(({ lag_ms }) => {
        this.recordedThrough = Math.max(this.recordedThrough, askedAt - lag_ms);
      }),
    ]);
    await waitAtMost(AWAIT_ANSWERS_MS, answers);
  }

  /** Why no call can be taken now, if that is so. */
  obstacle(now: number): string | undefined {
    if (!this.context.bus.isConnected) return 'Toolgate has lost its message bus.';
    if (now - this.policyAnsweredAt > REQUEST_FRESH_MS) return 'Toolgate cannot check calls now.';
    if (now - this.recordedThrough > MAX_RECORD_LAG_MS) return 'Toolgate cannot record calls now.';
    return undefined;
  }

  /** Throws, or gives the function that releases the call's share of the limits. */
  admit({ workspace, id }: Caller, now: number, bytes: number, mayBeRetry: boolean): () => void {
    const agent = this.usageOf(`${workspace}/${id}`);
    const own = agent.excess(now, bytes);
    if (own) this.turnAway('rate_limited', `This agent has ${own}.`, mayBeRetry);
    const shared = this.gateway.excess(now, bytes);
    const obstacle = shared ? `Toolgate has ${shared}.` : this.obstacle(now);
    if (obstacle) this.turnAway('unavailable', obstacle, mayBeRetry);

    agent.take(bytes);
    this.gateway.take(bytes);
    return () => {
      agent.release(bytes);
      this.gateway.release(bytes);
    };
  }

  private isResting(now: number): boolean {
    if (!this.context.settings.isSelfContained || this.agents.size > 0) return false;
    const ageMs = now - Math.min(this.policyAnsweredAt, this.recordedThrough);
    return ageMs >= 0 && ageMs < RESTING_PROBE_MS;
  }

  private usageOf(agent: string): AdmissionUsage {
    let usage = this.agents.get(agent);
    if (usage === undefined) {
      usage = new AdmissionUsage(this.context.settings.admission.agent);
      this.agents.set(agent, usage);
    }
    return usage;
  }

  private turnAway(code: ErrorCode, reason: string, mayBeRetry: boolean): never {
    this.context.metrics.counter(TURNED_AWAY).add();
    const effect = mayBeRetry
      ? 'This request started nothing, but an earlier one with its idempotency key may have run.'
      : 'Nothing ran.';
    throw new ToolgateError(code, { why: `${reason} ${effect}`, retry_after_seconds: 1 });
  }
}
