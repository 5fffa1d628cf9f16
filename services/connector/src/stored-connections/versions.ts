import {
  CONNECTIONS,
  getConnection,
  getSecret,
  reviewTool,
  SECRETS,
} from '@toolgate/contracts/connector';
import { getToolSetting } from '@toolgate/contracts/policy';
import type { RecordReader, ServiceContext } from '@toolgate/service';
import type { Place } from '../adapter';

/** What a connection's version covers. Its `revision` stands for the sealed set-up. */
export async function readSettings(
  records: RecordReader,
  { workspace, id }: Place,
): Promise<object | undefined> {
  const connection = await records.get(CONNECTIONS, workspace, id);
  if (connection === undefined) return undefined;
  const { status, failure, paused_until, reviewed, worker_group, ...settings } = connection;
  return settings;
}

export function defineVersions({ ask, versions }: ServiceContext): void {
  versions.define(getConnection, ({ id }, { caller, records }) =>
    readSettings(records, { workspace: caller.workspace, id }),
  );
  versions.define(getSecret, ({ name }, { caller, records }) =>
    records.get(SECRETS, caller.workspace, name),
  );
  versions.define(
    reviewTool,
    async (tool, { caller }) => (await ask(getToolSetting, caller, tool)).entry,
  );
}
