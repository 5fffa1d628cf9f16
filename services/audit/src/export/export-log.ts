import { exportAuditCsv, exportAuditJsonl } from '@toolgate/contracts/audit';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { FilePart, ParsedInputOf } from '@toolgate/contracts/operation';
import { toCsv } from '@toolgate/text';
import { actionNames, entryOf, type Segment } from '../chain/chain';
import { signCheckpoint, type Checkpoint } from '../chain/checkpoint';
import type { SignedLog, Stretch } from '../chain/signed-log';
import { type ReaderContext } from '../store';
import { boundsOf } from '../time-range';
import { toExportLine, type Preamble } from './log-lines';

/** How much of the log one part reads, however little of that is wanted. */
const PART_LENGTH = 512 * 1024;

const COLUMNS = 'sequence at actor_kind actor_id action target before after details hash';

type Query = ParsedInputOf<typeof exportAuditJsonl>;

const isFiltered = ({ action, since, until }: Query): boolean =>
  (action ?? since ?? until) !== undefined;

function wantedLines({ lines, actions }: Segment, query: Query): string[] {
  if (!isFiltered(query)) return lines.split('\n');
  const { action } = query;
  if (action !== undefined && !actions.includes(action)) return [];
  const { since, until } = boundsOf(query);
  return lines.split('\n').filter((line) => {
    const entry = entryOf(line);
    const isOfAction = action === undefined || actionNames(entry.action).includes(action);
    return isOfAction && entry.at >= since && entry.at < until;
  });
}

function toRow(line: string): (string | number | undefined)[] {
  const { sequence, at, actor, action, target, before, after, details, hash } = entryOf(line);
  const objects = [before, after, details].map((value) => JSON.stringify(value));
  const time = new Date(at).toISOString();
  return [sequence, time, actor.kind, actor.id, action, target, ...objects, hash];
}

function stretchAt(cursor: string): Stretch {
  if (!/^\d{1,15}(:\d{1,15}){2}$/.test(cursor)) {
    throw new ToolgateError('invalid_request', { why: 'That cursor is not one of this export.' });
  }
  const [from, through, signedThrough] = cursor.split(':').map(Number) as [number, number, number];
  return { from, through, signedThrough };
}

interface Format {
  opening(preamble: Preamble, query: Query): string;
  entries(lines: string[]): string;
  checkpoint(checkpoint: Checkpoint, query: Query): string;
}

const lineIfWhole = (value: object, query: Query): string =>
  isFiltered(query) ? '' : `${JSON.stringify(value)}\n`;

const JSON_LINES: Format = {
  opening: lineIfWhole,
  entries: (lines) => lines.map(toExportLine).join(''),
  checkpoint: (checkpoint, query) => lineIfWhole({ checkpoint }, query),
};

const CSV: Format = {
  opening: () => toCsv([COLUMNS.split(' ')]),
  entries: (lines) => toCsv(lines.map(toRow)),
  checkpoint: () => '',
};

export function serveLogExports({ caughtUp, serve }: ReaderContext, log: SignedLog): void {
  /** The first part fixes where the export ends, and seals that. */
  async function begin(workspace: string): Promise<{ preamble: Preamble; stretch: Stretch }> {
    await caughtUp();
    const { head, newest: after, whole } = await log.endOf(workspace);
    const { signer, successions } = log.checkpoints.keys;
    const seal = signCheckpoint(signer, { kind: 'export', workspace, at: Date.now(), head, after });
    return { preamble: { seal, successions }, stretch: whole };
  }

  async function readPart(format: Format, query: Query, workspace: string): Promise<FilePart> {
    const { preamble, stretch } =
      query.cursor === undefined
        ? await begin(workspace)
        : { preamble: undefined, stretch: stretchAt(query.cursor) };
    let text = preamble ? format.opening(preamble, query) : '';
    let length = 0;
    for await (const item of log.read(workspace, stretch)) {
      if (!('lines' in item)) {
        text += format.checkpoint(item, query);
      } else if (length > PART_LENGTH) {
        return {
          text,
          next_cursor: [item.first, stretch.through, stretch.signedThrough].join(':'),
        };
      } else {
        text += format.entries(wantedLines(item, query));
        length += item.lines.length;
      }
    }
    return { text, next_cursor: null };
  }

  serve(exportAuditJsonl, (query, { workspace }) => readPart(JSON_LINES, query, workspace));
  serve(exportAuditCsv, (query, { workspace }) => readPart(CSV, query, workspace));
}
