import { MONID } from '@toolgate/contracts/billing';
import { applyPart, type Config } from '@toolgate/contracts/config';
import { toolId } from '@toolgate/contracts/connector';
import {
  CONNECTION_POLICIES,
  TOOL_SETTINGS,
  type ToolSetting,
  ConnectionPolicy,
} from '@toolgate/contracts/policy';
import { applyFileRecords, type Change, type ServiceContext } from '@toolgate/service';
import { noteConsent, removeSettingsOf } from './connection-policy';
import { assertRulesCompile } from './references';

/** A connection's section of the file holds its set-up and its whitelist too. */
const PolicyInFile = ConnectionPolicy.strip();

/** The records that a configuration stands for, by id. */
export function entriesOf({ connections, monid }: Config): {
  policies: Map<string, ConnectionPolicy>;
  settings: Map<string, ToolSetting>;
} {
  const policies = new Map(
    connections.map((connection) => [connection.id, PolicyInFile.parse(connection)]),
  );
  if (monid) policies.set(MONID, PolicyInFile.parse(monid));
  const settings = new Map(
    connections.flatMap(({ id, tools }) =>
      Object.entries(tools).map(([name, setting]) => {
        assertRulesCompile(setting.rules, `connections.${id}.tools.${name}.rules`);
        return [toolId(id, name), setting] as const;
      }),
    ),
  );
  return { policies, settings };
}

export async function applyPolicySections(change: Change, config: Config): Promise<void> {
  const { workspace } = config;
  const { policies, settings } = entriesOf(config);
  const changed = await applyFileRecords(change, CONNECTION_POLICIES, workspace.id, policies);
  await applyFileRecords(change, TOOL_SETTINGS, workspace.id, settings);
  for (const { id, was, now } of changed) {
    if (now === undefined) await removeSettingsOf(change, workspace.id, id);
    if (now?.allow_personal_data && !was?.allow_personal_data) {
      noteConsent(change, workspace.id, id);
    }
  }
}

export function serveFile({ serve, records }: ServiceContext): void {
  serve(applyPart.policy, ({ config }, caller) =>
    records.change(caller, async (change) => {
      await applyPolicySections(change, config);
      return { changes: change.sharedWrites().length };
    }),
  );
}
