import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findProgram } from '@toolgate/servers';
import { temporaryDirectory } from './temporary-directory';

const SUITE = resolve('node_modules/@modelcontextprotocol/conformance/dist/index.js');
const PATIENCE = `--import=${resolve('dist/testing/patient-timers.js')}`;
const RUN_FOLDER = /^(?:server-)?(.*)-\d{4}-\d\d-\d\dT[\d-]+Z$/;

export const MCP_REVISIONS = ['2025-11-25', '2026-07-28'] as const;

/** Something that Toolgate does not offer, and what the suite therefore finds wanting. */
export interface NotOffered {
  reason: string;
  /** For each revision: `scenario`, or `scenario:check` where the rest of the scenario passes. */
  fails: Partial<Record<(typeof MCP_REVISIONS)[number], string[]>>;
}

interface Check {
  id: string;
  status: string;
  description: string;
  errorMessage?: string;
}

export interface Findings {
  scenarios: number;
  /** Failures and warnings that the baseline does not list. */
  unexpected: string[];
  /** Entries of the baseline that no longer fail. */
  stale: string[];
}

function checksIn(folder: string): (Check & { scenario: string })[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('checks.json'))
    .flatMap((path) => {
      const scenario = dirname(path).replace(RUN_FOLDER, '$1');
      const checks = JSON.parse(readFileSync(join(folder, path), 'utf8')) as Check[];
      return checks.map((check) => ({ ...check, scenario }));
    });
}

/**
 * Runs the official suite's set for a revision. Its exit code leaves out the scenarios that it does
 * not score, such as those of tasks, so every check is held to the baseline here.
 */
export async function runConformance(
  args: string[],
  revision: (typeof MCP_REVISIONS)[number],
  baseline: NotOffered[],
): Promise<Findings> {
  const node = await findProgram('node', () => undefined);
  const folder = temporaryDirectory();
  const command = [PATIENCE, SUITE, ...args, '--requirements', revision, '--output-dir', folder];
  const complaints = await new Promise<string>((done) => {
    execFile(node, command, { maxBuffer: Infinity }, (_error, _output, text) => done(text));
  });
  const checks = checksIn(folder);
  if (checks.length === 0) throw new Error(`The suite did not run. ${complaints}`);

  const expected = baseline.flatMap(({ fails }) => fails[revision] ?? []);
  const faults = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING');
  const covers = (entry: string, { scenario, id }: (typeof checks)[number]): boolean =>
    entry === scenario || entry === `${scenario}:${id}`;
  return {
    scenarios: new Set(checks.map(({ scenario }) => scenario)).size,
    unexpected: faults
      .filter((fault) => !expected.some((entry) => covers(entry, fault)))
      .map((fault) => `${fault.scenario}:${fault.id} ${fault.errorMessage ?? fault.description}`),
    stale: expected.filter((entry) => !faults.some((fault) => covers(entry, fault))),
  };
}
