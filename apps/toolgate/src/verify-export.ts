import { open } from 'node:fs/promises';
import { verifyExport } from '@toolgate/audit';
import { describeReply, print, UsageError } from '@toolgate/cli';
import { verifyAudit } from '@toolgate/contracts/audit';

export interface VerifyFlags {
  publicKey: string;
  expect?: string;
  json?: true;
}

export async function verifyFile(path: string, flags: VerifyFlags): Promise<void> {
  const result = await open(path)
    .then((file) => verifyExport(file.readLines(), flags).finally(() => file.close()))
    .catch((error: Error) => {
      throw new UsageError(`Cannot read ${path}: ${error.message}.`);
    });
  print(flags.json ? JSON.stringify(result, null, 2) : describeReply(verifyAudit, result));
  process.exitCode = result.valid ? 0 : 1;
}
