import { VERSIONED } from '@toolgate/contracts/api';
import { MONID, PAID_ENDPOINTS } from '@toolgate/contracts/billing';
import { CONNECTIONS, SECRETS } from '@toolgate/contracts/connector';
import { getToolSetting } from '@toolgate/contracts/policy';
import { recordOfId, type ReadSetting, type ServiceContext } from '@toolgate/service';
import { documentsIn, SHELVES } from '../upstream/knowledge-base/store';

/** Its `revision` stands for the sealed set-up. */
const connectionSettings: ReadSetting<{ id: string }> = async ({ id }, { caller, records }) => {
  const connection = await records.get(CONNECTIONS, caller.workspace, id);
  if (connection === undefined) return undefined;
  const { status, failure, paused_until, reviewed, worker_group, ...settings } = connection;
  return settings;
};

export function defineVersions({ ask, database, versions }: ServiceContext): void {
  versions.define(VERSIONED.connection, connectionSettings);
  versions.define(VERSIONED.monidKey, (_, source) => connectionSettings({ id: MONID }, source));
  versions.define(VERSIONED.endpoint, recordOfId(PAID_ENDPOINTS));
  versions.define(VERSIONED.secret, ({ name }, { caller, records }) =>
    records.get(SECRETS, caller.workspace, name),
  );
  versions.define(
    VERSIONED.reviewedTool,
    async (tool, { caller }) => (await ask(getToolSetting, caller, tool)).entry,
  );
  versions.define(VERSIONED.document, async ({ id, document_id }, { caller, records, session }) => {
    const shelf = await records.get(SHELVES, caller.workspace, id);
    const documents = await documentsIn(database);
    const stored =
      shelf && (await documents.findOne({ shelf: shelf.id, document_id }, { session }));
    return stored ? [stored.title, stored.text] : undefined;
  });
}
