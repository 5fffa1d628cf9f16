import {
  checkConfig,
  isIgnoredInProposal,
  ProposedConfig,
  type ConfigInput,
} from '@toolgate/contracts/config';
import { variablesFor } from '../config/env-file';
import { Faults, type Path } from '../config/faults';
import { parseDocument } from '../config/parse';
import { readText } from '../read-text';

/** Ignores unreadable values outside the policy, so that a secret's variable need not be set. */
class PolicyFaults extends Faults {
  override addUnreadable(path: Path, message: string): void {
    if (!isIgnoredInProposal(path)) super.addUnreadable(path, message);
  }
}

/** Reads a configuration that is only to be tried. */
export async function readProposedConfig(file: string): Promise<ProposedConfig> {
  return parseDocument(await readText(file), ProposedConfig, {
    file,
    variables: await variablesFor(file),
    faults: new PolicyFaults(),
    check(values) {
      const { workspace, people, agents, teams, connections, monid } = values as ConfigInput;
      return checkConfig({
        workspace,
        people: people?.map(({ token, ...person }) => person),
        agents: agents?.map(({ key, ...agent }) => agent),
        teams,
        connections,
        monid,
      });
    },
  });
}
