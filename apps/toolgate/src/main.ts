#!/usr/bin/env -S env MALLOC_ARENA_MAX=1 node --max-semi-space-size=16 --initial-old-space-size=192 --v8-pool-size=1
// The second `env` is for pnpm, whose launcher takes the word after `-S` for the program.
import { operationNamedBy, runQuickly } from './quick/launch';

const args = process.argv.slice(2);
const operation = operationNamedBy(args);
if (operation === undefined) await (await import('./whole-program')).runWholeProgram(args);
else await runQuickly(operation);
