import type { PastProposal } from '@toolgate/contracts/audit';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { parseExact } from '@toolgate/contracts/json';
import { toPage, type Page } from '@toolgate/contracts/operation';
import {
  acceptSuggestion,
  AUTONOMY,
  autonomyId,
  listSuggestions,
  listTrackRecords,
  noteFlag,
  revokeAutonomy,
  type TrackRecord,
} from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import { AGENTS } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { argumentsAt } from '../replay/replay';
import type { Rulebook } from '../rulebook/rulebook';
import { endAutonomy, endOutdatedAutonomy } from './ending';
import { CLEAN_RUN } from './evidence';
import { MAX_SHAPES, maxPerHourOf, shapesOf } from './habits';
import { TrackRecords, type Pair } from './track-records';
import { serveUnusedTools } from './unused';

function notEarned(why: string): ToolgateError {
  const next_step = 'Accept it once GET /v1/autonomy/suggestions lists it.';
  return new ToolgateError('conflict', { why, next_step });
}

/** The fields that the approved calls had, as far as their arguments are still kept. */
async function approvedShapes(
  context: ServiceContext,
  caller: Caller,
  proposals: PastProposal[],
): Promise<string[]> {
  const places = proposals.flatMap(({ outcome, place }) => (outcome === 'approved' && place) || []);
  const shapes = new Set<string>();
  for await (const texts of argumentsAt(context, caller, places.reverse())) {
    for (const text of texts) {
      if (text !== null) for (const shape of shapesOf(parseExact(text))) shapes.add(shape);
    }
    if (shapes.size >= MAX_SHAPES) break;
  }
  if (shapes.size > 0) return [...shapes].slice(0, MAX_SHAPES);
  throw notEarned('No approved call’s arguments are still kept, so it needs one more approval.');
}

function serveLists({ models, serve }: ServiceContext, tracks: TrackRecords): void {
  async function pageOfTracks(
    caller: Caller,
    pairs: Pair[],
    { limit, cursor = '', state }: { limit: number; cursor?: string; state?: 'suggested' },
  ): Promise<Page<TrackRecord>> {
    const later = pairs.filter((pair) => autonomyId(pair) > cursor);
    later.sort((left, right) => (autonomyId(left) < autonomyId(right) ? -1 : 1));
    const items: TrackRecord[] = [];
    for (const pair of later) {
      if (items.length > limit) break;
      const assessed = await tracks.assess(caller, pair);
      if (!assessed || (state && assessed.view.state !== state)) continue;
      items.push(await tracks.withReplay(caller, assessed));
    }
    return toPage(items, limit, autonomyId);
  }

  serve(listTrackRecords, async ({ id, ...paging }, caller) => {
    found(models.get(AGENTS, caller.workspace, id), `agent "${id}"`);
    return pageOfTracks(caller, await tracks.pairs(caller, { agent: id, atLeast: 1 }), paging);
  });

  serve(listSuggestions, async (paging, caller) => {
    const pairs = await tracks.pairs(caller, { atLeast: CLEAN_RUN });
    return pageOfTracks(caller, pairs, { ...paging, state: 'suggested' });
  });
}

function serveAutonomyGrants(context: ServiceContext, tracks: TrackRecords): void {
  const { records, serve } = context;

  serve(acceptSuggestion, async ({ id: agent, tool }, caller) => {
    const { workspace } = caller;
    const { view, fingerprint, revision, proposals } = found(
      await tracks.assess(caller, { agent, tool }),
      `agent "${agent}" with a tool "${tool}"`,
    );
    if (view.state === 'granted') return view;
    if (view.state !== 'suggested') throw notEarned(view.why);

    const at = new Date().toISOString();
    const shown = {
      by: caller.id,
      at,
      fingerprint,
      revision,
      max_per_hour: maxPerHourOf(proposals),
    };
    const grant = { ...shown, shapes: await approvedShapes(context, caller, proposals) };
    const granted: TrackRecord = { ...view, state: 'granted', grant: shown, ended: undefined };
    const audit = { action: 'autonomy.granted', before: undefined, after: granted };
    const place = { workspace, id: autonomyId(view) };
    await records.change(caller, (change) =>
      change.set(AUTONOMY, place, { agent, tool, grant }, audit),
    );
    return granted;
  });

  serve(revokeAutonomy, async ({ id: agent, tool }, caller) => {
    const ending = { workspace: caller.workspace, agent, tool, cause: 'revoked' } as const;
    const hasEnded = await records.change(caller, (change) => endAutonomy(change, ending));
    return found(hasEnded ? {} : undefined, `grant of "${tool}" to "${agent}"`);
  });

  serve(noteFlag, ({ call_id, agent, tool }, caller) =>
    records.change(caller, async (change) => {
      const { workspace } = caller;
      const ending = { workspace, agent, tool, cause: 'flag', call_id } as const;
      return { ended_autonomy: await endAutonomy(change, ending) };
    }),
  );
}

export function serveAutonomy(context: ServiceContext, rulebook: Rulebook): void {
  const tracks = new TrackRecords(context, rulebook);
  serveLists(context, tracks);
  serveAutonomyGrants(context, tracks);
  serveUnusedTools(context, rulebook);
  endOutdatedAutonomy(context, rulebook);
}
