import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { ToolgateError } from '@toolgate/contracts/errors';
import { stringifyExact } from '@toolgate/contracts/json';
import { Command } from 'commander';
import { describeProblem } from '../output/cards';
import { addPolicyCommands } from '../policy/commands';
import { print, tell } from '../terminal';
import { UsageError } from '../usage-error';
import { sharedOptions, type SharedFlags } from './connect';
import { defineOperation } from './operation';
import { addShortForms } from './short-forms';

function subcommand(parent: Command, name: string): Command {
  return parent.commands.find((command) => command.name() === name) ?? parent.command(name);
}

/** A group is summed up by the names of its commands. */
function describeGroups({ commands }: Command): void {
  for (const group of commands.filter((command) => command.commands.length > 0)) {
    group.summary(group.commands.map((command) => command.name()).join(', '));
    describeGroups(group);
  }
}

/** Adds the commands that talk to a running Toolgate, after any that `addFirst` adds. */
export function createProgram(addFirst: (program: Command) => void): Command {
  const program = new Command('toolgate')
    .description('A gateway between AI agents and a company’s outside tools')
    .helpCommand(false);
  addFirst(program);

  program.configureHelp({ showGlobalOptions: true });
  for (const option of sharedOptions()) program.addOption(option);
  addShortForms(program);
  addPolicyCommands(program);

  program.commandsGroup('Every operation:');
  for (const operation of PUBLIC_OPERATIONS) {
    defineOperation(operation.name.split('.').reduce(subcommand, program), operation);
  }
  describeGroups(program);
  return program;
}

/** Explains a failure that was to be expected, and says whether it was one. */
export function reportFailure(error: unknown, program: Command): boolean {
  if (error instanceof UsageError) tell(error.message);
  else if (!(error instanceof ToolgateError)) return false;
  else if (program.opts<SharedFlags>().json) print(stringifyExact({ error: error.problem }, 2));
  else tell(describeProblem(error.problem));
  return true;
}
