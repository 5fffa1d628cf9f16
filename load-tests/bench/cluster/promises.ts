import type { ToolgateClient } from '@toolgate/client';
import { hasEnded, type Call } from '@toolgate/contracts/calls';
import { updateConnectionPolicy } from '@toolgate/contracts/policy';
import { waitFor } from '@toolgate/testing';
import { tally } from '../../shared/figures';
import { LIMITED_TOOL, nthTool } from '../../shared/targets/tool-names';
import { confirmAuditLog } from '../../shared/targets/toolgate';
import { DAILY_LIMIT, type Workspace } from '../../shared/targets/workspace';
import { repeat } from '../../shared/timing';
import type { Fleet } from './fleet';

export interface Finding {
  promise: string;
  seen: string;
  isKept: boolean;
}

const CALLERS = 16;
const PATIENCE = { timeoutMs: 180_000 };

/** Asks again with the same key until the call has ended, as a careful agent does. */
function callUntilEnded(agent: ToolgateClient, tool: string, text: string): Promise<Call> {
  return waitFor(async () => {
    const call = await agent.call(tool, { text }, { idempotencyKey: text });
    return hasEnded(call.status) && call;
  }, PATIENCE);
}

const tallyOf = (calls: Call[]): string =>
  tally(calls.map(({ status, error }) => error?.code ?? status));

/** Puts the promises to the test through every gateway at once. Each round has its own calls. */
export class Trial {
  private round = 0;

  constructor(
    private readonly fleet: Fleet,
    private readonly workspace: Workspace,
    private readonly changes: number,
  ) {}

  /** `fault` strikes when a third of the changes have been sent. */
  async run(fault?: () => Promise<void>): Promise<Finding[]> {
    this.round += 1;
    const before = await this.workspace.settled();
    const changes = await this.sendChanges(fault);
    const limited = await this.exceedLimit();
    const recorded = (await this.workspace.settled()).recorded - before.recorded;
    const calls = [...changes.calls, ...limited.calls];
    return [changes.finding, limited.finding, await this.readBack(calls, recorded)];
  }

  private agents(): ToolgateClient[] {
    return this.fleet.gatewayUrls.map((url) => this.workspace.as(0, url));
  }

  private async sendChanges(
    fault?: () => Promise<void>,
  ): Promise<{ calls: Call[]; finding: Finding }> {
    const { upstream, size } = this.workspace;
    const textOf = (turn: number): string => `Change ${turn} of round ${this.round}.`;
    const send = async (turn: number): Promise<Call[]> => {
      if (turn === Math.floor(this.changes / 3)) await fault?.();
      const tool = nthTool('write', turn, size.tools);
      return Promise.all(this.agents().map((agent) => callUntilEnded(agent, tool, textOf(turn))));
    };
    const answers = await repeat(this.changes, send, CALLERS);
    const untrue = answers.filter(([call, ...twins], turn) => {
      const times = upstream.changes.get(textOf(turn)) ?? 0;
      const isTrue =
        call?.status === 'outcome_unknown'
          ? times <= 1
          : times === Number(call?.status === 'succeeded');
      return !isTrue || twins.some(({ id }) => id !== call?.id);
    });
    const calls = answers.map(([call]) => call as Call);
    const finding = {
      promise: 'A change that is sent to both gateways runs once',
      seen: `${tallyOf(calls)}; ${upstream.repeatedChanges} ran twice, ${untrue.length} answers untrue`,
      isKept: untrue.length === 0 && calls.at(-1)?.status === 'succeeded',
    };
    return { calls, finding };
  }

  private async exceedLimit(): Promise<{ calls: Call[]; finding: Finding }> {
    const { owner, upstream } = this.workspace;
    await owner.run(updateConnectionPolicy, {
      id: 'limited',
      limits: { per_day: this.round * DAILY_LIMIT },
    });
    const [before, agents] = [upstream.calls, this.agents()];
    const read = (turn: number): Promise<Call> => {
      const agent = agents[turn % agents.length] as ToolgateClient;
      return callUntilEnded(agent, LIMITED_TOOL, `Read ${turn} of round ${this.round}.`);
    };
    const calls = await repeat(3 * DAILY_LIMIT, read, CALLERS);
    const succeeded = calls.filter(({ status }) => status === 'succeeded').length;
    const finding = {
      promise: `A limit of ${DAILY_LIMIT} is exact`,
      seen: `${tallyOf(calls)}; the upstream saw ${upstream.calls - before}`,
      isKept: succeeded === DAILY_LIMIT && upstream.calls - before === DAILY_LIMIT,
    };
    return { calls, finding };
  }

  private async readBack(calls: Call[], recorded: number): Promise<Finding> {
    const agent = this.workspace.as(0);
    const matches = async (turn: number): Promise<boolean> => {
      const { id, status } = calls[turn] as Call;
      return (await agent.run('calls.get', { id })).status === status;
    };
    const matching = (await repeat(calls.length, matches, CALLERS)).filter(Boolean).length;
    await confirmAuditLog(this.workspace.owner);
    return {
      promise: 'The record is whole',
      seen: `${calls.length} answered, ${recorded} on record, ${matching} alike; the log is valid`,
      isKept: recorded === calls.length && matching === calls.length,
    };
  }
}
