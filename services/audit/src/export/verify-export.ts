import type { Verification } from '@toolgate/contracts/audit';
import { z } from 'zod';
import { ChainCheck } from '../chain/chain-check';
import { isGenuine } from '../chain/checkpoint';
import { trustedKeys } from '../chain/keys';
import { toStoredLine, type Preamble } from './log-lines';

const text = z.string();
const signed = { workspace: text, hash: text, previous: text, key: text, signature: text };
const Signed = z.strictObject({ ...signed, sequence: z.int(), at: z.int() });

const FirstLine = z.strictObject({
  seal: Signed.extend({ kind: z.literal('export') }),
  successions: z.array(z.strictObject({ key: text, earlier: text, signature: text })).max(1000),
});
const CheckpointLine = z.strictObject({
  checkpoint: Signed.extend({ kind: z.literal('checkpoint') }),
});

function parsed<Value>(schema: z.ZodType<Value>, line: string): Value | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

const unusable = (why: string): Verification => ({ valid: false, entries: 0, broken_at: 1, why });

const NO_SEAL = unusable(
  'The file does not start with a seal. Only a JSON Lines export of the audit log without ' +
    'filters has one.',
);

/** Checks an export with nothing but the public key, which must not come from the file. */
export async function verifyExport(
  lines: AsyncIterable<string> | Iterable<string>,
  { publicKey, expect }: { publicKey: string; expect?: string },
): Promise<Verification & { workspace?: string }> {
  let begun: (Preamble & { check: ChainCheck }) | undefined;
  for await (const given of lines) {
    // Also takes off a byte order mark.
    const line = given.trim();
    if (line === '') continue;
    if (begun === undefined) {
      const preamble = parsed(FirstLine, line);
      if (preamble === undefined) return NO_SEAL;
      const trusted = trustedKeys(publicKey, preamble.successions);
      if (!isGenuine(preamble.seal, trusted)) {
        return unusable('The export is not sealed by this key, or by one that it follows.');
      }
      begun = { ...preamble, check: new ChainCheck(preamble.seal.workspace, trusted, expect) };
      continue;
    }
    takeLine(begun.check, line);
    if (begun.check.hasFailed) break;
  }
  if (begun === undefined) return NO_SEAL;

  const { seal, check } = begun;
  const result = check.finish({ head: seal, checkpoint: seal.previous });
  const sealed = { signed_through: seal.sequence, signed_at: new Date(seal.at).toISOString() };
  return { ...result, workspace: seal.workspace, ...(result.valid && sealed) };
}

function takeLine(check: ChainCheck, line: string): void {
  const entry = toStoredLine(line);
  if (entry !== undefined) return check.takeEntries(entry);
  const checkpoint = parsed(CheckpointLine, line)?.checkpoint;
  if (checkpoint) check.takeCheckpoint(checkpoint);
  else check.failAtNext('A line is neither an entry nor a checkpoint.');
}
