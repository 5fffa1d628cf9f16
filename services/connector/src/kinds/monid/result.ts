import { problem } from '@toolgate/contracts/errors';
import {
  isJsonObject,
  parseExact,
  stringifyExact,
  type JsonObject,
} from '@toolgate/contracts/json';
import type { Outcome } from '../../adapter';
import { MAX_OUTPUT_BYTES } from './api';
import { hasSucceeded, hasTimedOut, type MonidRun } from './run';

const MAX_FILES = 20;

type Download = (url: string, maxBytes: number) => Promise<Buffer>;

/** Links expire, so what they lead to goes into the result: JSON in place, other files beside it. */
class LinkedFiles {
  readonly blocks: JsonObject[] = [];
  hasFailed = false;
  private filesLeft = MAX_FILES;
  private bytesLeft = MAX_OUTPUT_BYTES;

  constructor(private readonly download: Download) {}

  async resolve(value: unknown): Promise<unknown> {
    if (!isJsonObject(value) && !Array.isArray(value)) return value;
    const members = value as JsonObject;
    if (typeof members.download_link === 'string') return this.fetch(members);
    for (const [key, member] of Object.entries(members)) {
      if (typeof member !== 'object') continue;
      const resolved = await this.resolve(member);
      if (resolved !== member) Object.defineProperty(members, key, { value: resolved });
    }
    return value;
  }

  private async fetch(link: JsonObject): Promise<unknown> {
    if (this.filesLeft === 0) return link;
    this.filesLeft -= 1;
    const uri = link.download_link as string;
    const mimeType = typeof link.content_type === 'string' ? link.content_type : undefined;
    try {
      const bytes = await this.download(uri, this.bytesLeft);
      this.bytesLeft -= bytes.length;
      if (/[/+]json\b/i.test(mimeType ?? '')) return parseExact(new TextDecoder().decode(bytes));
      const resource = { uri, mimeType, blob: bytes.toString('base64') };
      this.blocks.push({ type: 'resource', resource });
    } catch {
      this.hasFailed = true;
    }
    return link;
  }
}

function toResult(value: unknown, more: JsonObject[], isError: boolean): string {
  return stringifyExact({
    content: [{ type: 'text', text: stringifyExact(value ?? null) }, ...more],
    structuredContent: isJsonObject(value) && !isError ? value : undefined,
    isError,
  });
}

function failureOf(run: MonidRun): Outcome {
  const { status, reason, providerResponse, output } = run;
  const said = reason === undefined ? '' : ` It said: ${JSON.stringify(reason)}`;
  if (status === 'COMPLETED') {
    const resultJson = toResult({ ...providerResponse, output }, [], true);
    return { status: 'failed', error: problem('tool_error'), resultJson };
  }
  if (status === 'BLOCKED') {
    const why = `A limit of the Monid account blocked the run, and nothing ran.${said}`;
    const next_step = 'Ask an owner to look at the account’s wallet, run cap and budget.';
    return { status: 'failed', error: problem('upstream_rejected', { why, next_step }) };
  }
  if (hasTimedOut(run)) return { status: 'failed', error: problem('upstream_timeout') };
  const why = `Monid ended the run as ${status}.${said}`;
  const resultJson = output ? toResult(output, [], true) : undefined;
  return { status: 'failed', error: problem('upstream_error', { why }), resultJson };
}

/** How a run that has ended is told to its caller. A file that could not be had stays a link. */
export async function outcomeOfRun(
  run: MonidRun,
  download: Download,
): Promise<{ outcome: Outcome; lacksFile: boolean }> {
  if (!hasSucceeded(run)) return { outcome: failureOf(run), lacksFile: false };
  const files = new LinkedFiles(download);
  const resultJson = toResult(await files.resolve(run.output), files.blocks, false);
  return { outcome: { status: 'succeeded', resultJson }, lacksFile: files.hasFailed };
}
