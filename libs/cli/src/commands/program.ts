import type { Command } from 'commander';
import { addPolicyCommands } from '../policy/commands';
import { findFaults, operationRows } from '../table/from-contracts';
import { addConfigCommands } from './config-commands';
import { addOperation } from './operation';
import { createRoot } from './root';
import { addShortForms } from './short-forms';

/** A group is summed up by the names of its commands. */
function describeGroups({ commands }: Command): void {
  for (const group of commands.filter((command) => command.commands.length > 0)) {
    group.summary(group.commands.map((command) => command.name()).join(', '));
    describeGroups(group);
  }
}

/** Adds the commands that talk to a running Toolgate, after any that `addFirst` adds. */
export function createProgram(addFirst: (program: Command) => void): Command {
  const program = createRoot(addFirst);
  const rows = operationRows();
  addShortForms(program, rows, findFaults);
  addConfigCommands(program);
  addPolicyCommands(program);

  program.commandsGroup('Every operation:');
  for (const row of rows) addOperation(program, row, findFaults);
  describeGroups(program);
  return program;
}
