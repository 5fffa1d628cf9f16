#!/usr/bin/env -S node --max-semi-space-size=64
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { reportFailure } from '@toolgate/cli';
import { toolgateProgram } from './program';

// A configuration can name the programs of Toolgate's own packages, with or without npm.
// Where Toolgate is itself a dependency, they lie beside it and not inside it.
const { resolve } = createRequire(import.meta.url);
const manifest = resolve('@modelcontextprotocol/server-filesystem/package.json');
const ownPrograms = join(manifest, '../../../.bin');
process.env.PATH = [process.env.PATH, ownPrograms].filter(Boolean).join(delimiter);

const program = toolgateProgram(process.argv.slice(2));
try {
  await program.parseAsync();
} catch (error) {
  if (!reportFailure(error, program)) console.error(error);
  process.exitCode = 1;
}

// An abandoned download must not keep the process alive, and a pipe must get all of its output.
for (const stream of [process.stdout, process.stderr]) {
  await new Promise((resolve) => stream.on('error', resolve).write('', resolve));
}
process.exit();
