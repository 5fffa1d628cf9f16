// A command that only talks to Toolgate would spend most of its time finding and compiling files,
// and making schemas. So it runs from one bundle, whose compiled code Node keeps between runs, and
// from a table of the operations that the build has written.
import modules from 'node:module';
import { join } from 'node:path';
import { ROUTES } from '@toolgate/client/routes';
import { cacheDirectory } from '@toolgate/servers/cache-directory';
import type * as Command from './command';

const SHORT_FORMS = ['call', 'approve', 'decline'];

/** The shared options may come before the command's name. */
function withoutLeadingOptions(args: string[]): string[] {
  const [first = ''] = args;
  if (/^--(url|key|token|operator-key)$/.test(first)) return withoutLeadingOptions(args.slice(2));
  return /^--(json$|[\w-]+=)/.test(first) ? withoutLeadingOptions(args.slice(1)) : args;
}

/** The operation or short form that the arguments ask for, if they ask for one. */
export function operationNamedBy(args: string[]): string | undefined {
  const words = withoutLeadingOptions(args);
  return [...SHORT_FORMS, ...Object.keys(ROUTES)].find((name) =>
    name.split('.').every((word, index) => word === words[index]),
  );
}

export function runQuickly(operation: string): Promise<never> {
  // Node 20 has no such cache. Where the folder cannot be written, Node does without.
  const { enableCompileCache } = modules as { enableCompileCache?: (folder: string) => void };
  enableCompileCache?.(join(cacheDirectory(), 'compiled'));
  const load = modules.createRequire(new URL('quick/', import.meta.url));
  const { run } = load('./command.cjs') as typeof Command;
  return run(operation, load('./operations.json'), () => load('./schemas.cjs'));
}
