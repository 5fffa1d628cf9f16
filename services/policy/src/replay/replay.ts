import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { RecordChange } from '@toolgate/bus';
import {
  countHistory,
  readHistory,
  readPastArguments,
  type HistorySpan,
  type PastCalls,
} from '@toolgate/contracts/audit';
import type { Replay } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { Comparison } from './comparison';
import { recordsOf, rulesFrom } from './rules-copy';
import { Findings } from './findings';

/** Live calls get a turn of the event loop at least this often. */
const SLICE_MS = 0.2;

/** A million calls in 25 s. A replay that could go faster leaves the time to live calls. */
const MOST_CALLS_PER_MS = 40;

export interface Progress {
  done: number;
  total: number;
}

/** The arguments at each place in turn, a bounded batch at a time. `null` where they are gone. */
export async function* argumentsAt(
  { ask }: ServiceContext,
  caller: Caller,
  places: string[],
): AsyncIterable<(string | null)[]> {
  for (let start = 0; start < places.length;) {
    const { texts } = await ask(readPastArguments, caller, { places: places.slice(start) });
    start += texts.length;
    yield texts;
  }
}

/** Runs past calls through the decision twice: as the settings are, and with `writes` made. */
export class Replayer {
  readonly progress: Progress = { done: 0, total: 0 };
  private readonly findings = new Findings();
  private readonly rules: ConstructorParameters<typeof Comparison>[0];
  private turnEndsAt = 0;

  constructor(
    private readonly context: ServiceContext,
    private readonly caller: Caller,
    writes: RecordChange[],
  ) {
    const { workspace } = caller;
    const today = recordsOf(context.models, workspace);
    this.rules = {
      before: rulesFrom(today, workspace),
      after: rulesFrom([...today, ...writes], workspace),
    };
  }

  async run(span: HistorySpan): Promise<Replay> {
    const { context, caller, progress } = this;
    const startedAt = performance.now();
    progress.total = (await context.ask(countHistory, caller, span)).records;
    // One step at a time, so that a replay never keeps more than one core busy.
    for (let cursor: string | undefined; ;) {
      const slice = await context.ask(readHistory, caller, { ...span, cursor });
      await this.judge(slice.groups, span.until);
      progress.done = Math.min(progress.done + slice.records, progress.total);
      if (slice.next_cursor === null) return this.findings.report();
      cursor = slice.next_cursor;
      const aheadMs = progress.done / MOST_CALLS_PER_MS - (performance.now() - startedAt);
      if (aheadMs > 0) await sleep(aheadMs);
    }
  }

  private async judge(groups: PastCalls[], now: number): Promise<void> {
    const { context, caller, findings } = this;
    const open: { group: PastCalls; comparison: Comparison; id: string }[] = [];
    const places: string[] = [];
    for (const group of groups) {
      if (performance.now() > this.turnEndsAt) await this.giveWay();
      const comparison = new Comparison(this.rules, group, now);
      if (comparison.shared) {
        findings.add(group, comparison.shared, group.ids);
      } else if (group.places === undefined) {
        findings.addUnjudged(group, 'private', group.ids);
      } else {
        for (const id of group.ids) open.push({ group, comparison, id });
        places.push(...group.places);
      }
    }

    let index = 0;
    for await (const texts of argumentsAt(context, caller, places)) {
      for (const text of texts) {
        if (performance.now() > this.turnEndsAt) await this.giveWay();
        const { group, comparison, id } = open[index++] as (typeof open)[number];
        if (text === null) findings.addUnjudged(group, 'not_kept', [id]);
        else findings.add(group, comparison.of(text), [id]);
      }
    }
  }

  private async giveWay(): Promise<void> {
    await nextTurn();
    this.turnEndsAt = performance.now() + SLICE_MS;
  }
}
