import type { RecordTable } from '@toolgate/bus';
import { approvalUrl, type Approval, type listApprovals } from '@toolgate/contracts/approval';
import { isAmong, maySee, tagsOf } from '@toolgate/contracts/calls';
import { found } from '@toolgate/contracts/errors';
import { parseExact, type JsonObject } from '@toolgate/contracts/json';
import type { Page, ParsedInputOf } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import { accountOf } from './account';
import { argumentsId, statusAt, type Proposal, type Version } from './proposal';
import { MAX_BATCH_BYTES, type ProposalStore } from './store';

const toTime = (instant: number): string => new Date(instant).toISOString();

const bytesOf = ({ proposed, edited }: Proposal): number => proposed.bytes + (edited?.bytes ?? 0);

function argumentsIdsOf(proposal: Proposal): string[] {
  const versions: Version[] = proposal.edited ? ['proposed', 'edited'] : ['proposed'];
  return versions.map((version) => argumentsId(proposal, version));
}

export function mayAnswer(caller: Caller, { answerers, call }: Proposal): boolean {
  return isAmong(answerers, caller, call.received_at);
}

/** Proposals as people see them. */
export class Queue {
  constructor(
    private readonly store: ProposalStore,
    private readonly records: RecordTable,
    private readonly publicUrl: string,
  ) {}

  async list(
    { status, limit, cursor }: ParsedInputOf<typeof listApprovals>,
    caller: Caller,
    now: number,
  ): Promise<Page<Approval>> {
    const { workspace } = caller;
    const query = { workspace, tags: tagsOf(caller), status, before: cursor, limit: limit + 1 };
    const proposals = await this.store.list(query, now);
    const [page = []] = cutIntoBatches(proposals.slice(0, limit), MAX_BATCH_BYTES, bytesOf);
    const last = proposals.length > page.length ? page.at(-1) : undefined;
    const shown = page.filter((proposal) => mayAnswer(caller, proposal));
    const texts = await this.store.readArguments(shown.flatMap(argumentsIdsOf));
    return {
      items: shown.map((proposal) => this.toApproval(this.asSeenBy(caller, proposal), texts, now)),
      next_cursor: last?._id ?? null,
    };
  }

  async get(id: string, caller: Caller, now: number): Promise<Approval> {
    return this.show(this.asSeenBy(caller, await this.findVisible(id, caller)), now);
  }

  /** To anybody who may not see it, a proposal does not exist. */
  async findVisible(id: string, caller: Caller): Promise<Proposal> {
    const proposal = await this.store.get(caller.workspace, id);
    const isVisible =
      proposal && maySee(caller, { ...proposal.call, approvers: proposal.approvers });
    return found(isVisible ? proposal : null, 'such proposal');
  }

  async show(proposal: Proposal, now: number): Promise<Approval> {
    const texts = await this.store.readArguments(argumentsIdsOf(proposal));
    return this.toApproval(proposal, texts, now);
  }

  private asSeenBy(caller: Caller, proposal: Proposal): Proposal {
    if (proposal.status !== 'pending' || !mayAnswer(caller, proposal)) return proposal;
    return { ...proposal, account: accountOf(this.records, proposal, caller.id) };
  }

  private toApproval(proposal: Proposal, texts: Map<string, string>, now: number): Approval {
    const { _id, call, target, answer } = proposal;
    const { amount } = proposal.edited ?? proposal.proposed;
    const argumentsOf = (version: Version): JsonObject | undefined => {
      const json = texts.get(argumentsId(proposal, version));
      return json === undefined ? undefined : (parseExact(json) as JsonObject);
    };
    return {
      id: _id,
      call_id: call.id,
      status: statusAt(proposal, now),
      agent: call.agent,
      person: call.person,
      tool: call.tool,
      connection: target.connection,
      account: proposal.account,
      permission: target.permission,
      risks: proposal.risks,
      cost: proposal.cost,
      summary: amount ? `${proposal.summary} ${amount.text}` : proposal.summary,
      amount,
      why: proposal.why,
      arguments: argumentsOf('proposed'),
      edited_arguments: argumentsOf('edited'),
      approvers: proposal.approvers,
      url: approvalUrl(this.publicUrl, _id),
      created_at: toTime(proposal.created_at),
      expires_at: toTime(proposal.expires_at),
      answered_by: answer?.by,
      answered_at: answer && toTime(answer.at),
      reason: answer?.reason,
      call_status: proposal.call_status,
    };
  }
}
