import {
  countPastProposals,
  readPastProposals,
  type PastProposal,
} from '@toolgate/contracts/audit';
import { isOthers } from '@toolgate/contracts/connector';
import { pick } from '@toolgate/contracts/json';
import { AUTONOMY, autonomyId, type Autonomy, type TrackRecord } from '@toolgate/contracts/policy';
import { DAY_MS, REPRESENT_LEVEL, type Caller } from '@toolgate/contracts/primitives';
import { FORMER_AGENTS, FORMER_CONNECTIONS, removedAt } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { isClosedToAgent } from '../decision/access';
import { autonomyFor, waitsForLevel, whyNeverEarned } from '../decision/earned';
import type { KnownSituation } from '../decision/situation';
import { forSomeCalls } from '../decision/this-call';
import { writesOfChange } from '../replay/proposed-writes';
import { Replayer } from '../replay/replay';
import type { Rulebook } from '../rulebook/rulebook';
import { AUTONOMY_END_WORDS } from './ending';
import { CONFIDENCE, RECORD_DAYS, RECORD_PROPOSALS, weigh } from './evidence';

export type Pair = Pick<Autonomy, 'agent' | 'tool'>;

interface Assessed {
  view: TrackRecord;
  fingerprint: string;
  revision: string;
  proposals: PastProposal[];
  from: number;
}

/** Why a grant would be of no use, or is not allowed. */
function obstacleTo(situation: KnownSituation): string | undefined {
  if (isClosedToAgent(situation)) return 'The agent does not have this tool at present.';
  const never = whyNeverEarned(situation);
  if (never) return never;
  if (!waitsForLevel(situation)) return `Only changes below level ${REPRESENT_LEVEL} need a grant.`;
  return situation.tool.mode === 'needs_approval'
    ? 'The workspace asks for approval of this tool, which no grant lifts.'
    : undefined;
}

/** Weighs an agent's past proposals against today's settings. */
export class TrackRecords {
  constructor(
    private readonly context: ServiceContext,
    private readonly rulebook: Rulebook,
  ) {}

  /** Those with at least so many proposals, and those that have or had a grant. */
  async pairs(
    caller: Caller,
    { agent, atLeast }: { agent?: string; atLeast: number },
  ): Promise<Pair[]> {
    const { ask, models } = this.context;
    const from = Date.now() - RECORD_DAYS * DAY_MS;
    const { items } = await ask(countPastProposals, caller, { from, agent });
    const granted = [...models.list(AUTONOMY, caller.workspace).values()];
    const all = [
      ...items.filter(({ proposals }) => proposals >= atLeast),
      ...granted.filter((each) => each.agent === agent),
    ];
    const byId = new Map(all.map((each) => [autonomyId(each), pick(each, ['agent', 'tool'])]));
    return [...byId.values()];
  }

  /** Nothing, if the agent or the tool is gone or is not the caller's to see. */
  async assess(caller: Caller, pair: Pair): Promise<Assessed | undefined> {
    const { ask, models } = this.context;
    const { workspace } = caller;
    const rules = this.rulebook.of(workspace);
    const governed = rules.toolNamed(pair.tool);
    if (!governed || !rules.agentNamed(pair.agent)) return undefined;
    if (isOthers(governed.connection, caller)) return undefined;
    const party = { agent: pair.agent, person: governed.connection.personal_to };
    const ofTool = rules.situationOf(party, pair.tool) as KnownSituation;
    // A read waits only when its arguments make it a change, so those calls are what can be earned.
    const situation = (ofTool.tool && forSomeCalls(ofTool)) ?? ofTool;

    const { fingerprint } = governed.tool;
    const { id: connection, revision } = governed.connection;
    const from = Math.max(
      Date.now() - RECORD_DAYS * DAY_MS,
      removedAt(models, FORMER_AGENTS, workspace, pair.agent),
      removedAt(models, FORMER_CONNECTIONS, workspace, connection),
    );
    const asked = { ...pair, from, fingerprint, limit: RECORD_PROPOSALS };
    const { items: proposals } = await ask(readPastProposals, caller, asked);

    const { grant, ended } = models.get(AUTONOMY, workspace, autonomyId(pair)) ?? {};
    const { isEnough, ...evidence } = weigh(proposals, ended && Date.parse(ended.at));
    const obstacle = obstacleTo(situation);
    const earning = isEnough ? 'suggested' : 'not_yet';
    const view: TrackRecord = {
      ...pair,
      state: obstacle ? 'never' : autonomyFor(situation) ? 'granted' : earning,
      ...evidence,
      why: obstacle ?? evidence.why,
      confidence: CONFIDENCE,
      grant: grant && (({ shapes, ...shown }) => shown)(grant),
      ended: ended && { ...ended, why: AUTONOMY_END_WORDS[ended.cause] },
    };
    return { view, fingerprint, revision, proposals, from };
  }

  /** A suggestion comes with what would have changed. */
  async withReplay(caller: Caller, { view, from }: Assessed): Promise<TrackRecord> {
    if (view.state !== 'suggested') return view;
    const pair = { agent: view.agent, tool: view.tool };
    const writes = writesOfChange(this.context, this.rulebook, caller, { autonomy: pair });
    const span = { from, until: Date.now(), proposals_of: pair };
    return { ...view, replay: await new Replayer(this.context, caller, writes).run(span) };
  }
}
