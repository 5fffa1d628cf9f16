import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { runAndExit } from '@toolgate/cli';
import { toolgateProgram } from './program';

/** A configuration can name the programs of Toolgate's own packages, with or without npm. */
function addOwnProgramsToPath(): void {
  // Where Toolgate is itself a dependency, they lie beside it and not inside it.
  const { resolve } = createRequire(import.meta.url);
  const manifest = resolve('@modelcontextprotocol/server-filesystem/package.json');
  const ownPrograms = join(manifest, '../../../.bin');
  process.env.PATH = [process.env.PATH, ownPrograms].filter(Boolean).join(delimiter);
}

export function runWholeProgram(args: string[]): Promise<never> {
  addOwnProgramsToPath();
  return runAndExit(toolgateProgram(args));
}
