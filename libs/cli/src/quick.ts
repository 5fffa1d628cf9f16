// An entry that loads neither zod nor any schema.
import type { Command } from 'commander';
import { addOperation } from './commands/operation';
import { createRoot } from './commands/root';
import { addShortForms } from './commands/short-forms';
import type { FindFaults, OperationRow } from './table/table';

export { runAndExit } from './commands/root';
export type { FindFaults, OperationRow };

/** A program with only the named operation, or else with only the short forms. */
export function createProgramFor(
  name: string,
  rows: OperationRow[],
  findFaults: FindFaults,
): Command {
  const program = createRoot();
  const row = rows.find((each) => each.name === name);
  if (row) addOperation(program, row, findFaults);
  else addShortForms(program, rows, findFaults);
  return program;
}
