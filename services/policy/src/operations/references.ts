import type { ReadModels } from '@toolgate/bus';
import type { ConfigFault, ConfigInput } from '@toolgate/contracts/config';
import { ToolgateError } from '@toolgate/contracts/errors';
import { ToolSetting, type Rule } from '@toolgate/contracts/policy';
import { Role } from '@toolgate/contracts/primitives';
import { AGENTS, PEOPLE } from '@toolgate/contracts/workspace';
import { compileRule } from '../arguments/rule';

interface Naming {
  agents?: string[] | null;
  people?: string[] | null;
  approvers?: string[] | null;
}

/** A misspelt name would lock everyone out, or wait for whoever is given that id later. */
export function assertNamesExist(models: ReadModels, workspace: string, naming: Naming): void {
  const isPersonOrRole = (name: string): boolean =>
    Role.safeParse(name).success || models.get(PEOPLE, workspace, name) !== undefined;
  const faults = [
    ...(naming.agents ?? [])
      .filter((id) => models.get(AGENTS, workspace, id) === undefined)
      .map((id) => `There is no agent "${id}".`),
    ...[...(naming.people ?? []), ...(naming.approvers ?? [])]
      .filter((name) => !isPersonOrRole(name))
      .map((name) => `There is no person or role "${name}".`),
  ];
  if (faults.length > 0) throw new ToolgateError('invalid_request', { why: faults.join(' ') });
}

/** What is wrong with each rule, by its index. */
function faultsOfRules(rules: Rule[] | null | undefined): { index: number; message: string }[] {
  return (rules ?? []).flatMap(({ when }, index) => {
    try {
      compileRule(when);
      return [];
    } catch (error) {
      return { index, message: (error as Error).message };
    }
  });
}

/** The rules of a configuration that do not compile. It need not fit its schema. */
export function faultsOfConfiguredRules({ connections = [] }: ConfigInput): ConfigFault[] {
  return connections.flatMap((connection, place) =>
    Object.entries(connection?.tools ?? {}).flatMap(([name, setting]) =>
      faultsOfRules(ToolSetting.safeParse(setting).data?.rules).map(({ index, message }) => ({
        path: ['connections', place, 'tools', name, 'rules', index],
        message: message.replace(/\.$/, ''),
      })),
    ),
  );
}

export function assertRulesCompile(rules: Rule[] | null | undefined, path: string): void {
  const faults = faultsOfRules(rules).map(({ index, message }) => `${path}[${index}]: ${message}`);
  if (faults.length > 0) throw new ToolgateError('invalid_request', { why: faults.join(' ') });
}
