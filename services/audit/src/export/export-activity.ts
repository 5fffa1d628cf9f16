import { exportActivityCsv, exportActivityJsonl, type Activity } from '@toolgate/contracts/audit';
import type { JsonObject } from '@toolgate/contracts/json';
import type { FilePart, ParsedInputOf } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import { toCsv } from '@toolgate/text';
import { readActivity } from '../calls/activity';
import { ACTIVITY_FIELDS } from '../calls/views';
import type { ReaderContext } from '../store';

const PART_CALLS = 1000;

/** `error` and `cost` are spread over columns of their own, and the other two are left out. */
const NESTED_FIELDS = ['error', 'cost', 'started_by', 'flagged'];

/** Programs read columns by position, so these stay in place, and any further field follows them. */
const FIRST_COLUMNS = `id received_at agent person tool connection permission door decision status
  error_code quoted_micros charged_micros approval_id answered_by retries decided_at answered_at
  sent_at ended_at duration_ms trace_id`.split(/\s+/);

const COLUMNS = [...new Set([...FIRST_COLUMNS, ...ACTIVITY_FIELDS])].filter(
  (column) => !NESTED_FIELDS.includes(column),
);

function toRow(call: Activity): (string | number | undefined)[] {
  const flat: JsonObject = { ...call, ...call.cost, error_code: call.error?.code };
  return COLUMNS.map((column) => {
    const value = flat[column];
    return typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value);
  });
}

/** An export holds exactly what its caller's activity list does. */
export function serveActivityExports({ caughtUp, serve, store }: ReaderContext): void {
  async function readPart(
    query: ParsedInputOf<typeof exportActivityCsv>,
    caller: Caller,
    write: (calls: Activity[]) => string,
  ): Promise<FilePart> {
    if (query.cursor === undefined) await caughtUp();
    const page = await readActivity(store, { ...query, limit: PART_CALLS }, caller);
    return { text: write(page.items), next_cursor: page.next_cursor };
  }

  serve(exportActivityJsonl, (query, caller) =>
    readPart(query, caller, (calls) => calls.map((call) => `${JSON.stringify(call)}\n`).join('')),
  );
  serve(exportActivityCsv, (query, caller) => {
    const heading = query.cursor === undefined ? [COLUMNS] : [];
    return readPart(query, caller, (calls) => toCsv([...heading, ...calls.map(toRow)]));
  });
}
