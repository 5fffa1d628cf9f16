import { getEndpoint, MONID, PAID_ENDPOINTS, setMonidKey } from '@toolgate/contracts/billing';
import {
  CONNECTIONS,
  getConnection,
  getDocument,
  getSecret,
  reviewTool,
  SECRETS,
} from '@toolgate/contracts/connector';
import { getToolSetting } from '@toolgate/contracts/policy';
import { recordOfId, type ReadSetting, type ServiceContext } from '@toolgate/service';
import { documentsIn, SHELVES } from '../kinds/knowledge-base/store';

/** Its `revision` stands for the sealed set-up. */
const connectionSettings: ReadSetting<{ id: string }> = async ({ id }, { caller, records }) => {
  const connection = await records.get(CONNECTIONS, caller.workspace, id);
  if (connection === undefined) return undefined;
  const { status, failure, paused_until, reviewed, worker_group, ...settings } = connection;
  return settings;
};

export function defineVersions({ ask, database, versions }: ServiceContext): void {
  versions.define(getConnection, connectionSettings);
  versions.define(setMonidKey, (_, source) => connectionSettings({ id: MONID }, source));
  versions.define(getEndpoint, recordOfId(PAID_ENDPOINTS));
  versions.define(getSecret, ({ name }, { caller, records }) =>
    records.get(SECRETS, caller.workspace, name),
  );
  versions.define(
    reviewTool,
    async (tool, { caller }) => (await ask(getToolSetting, caller, tool)).entry,
  );
  versions.define(getDocument, async ({ id, document_id }, { caller, records, session }) => {
    const shelf = await records.get(SHELVES, caller.workspace, id);
    const documents = await documentsIn(database);
    const stored =
      shelf && (await documents.findOne({ shelf: shelf.id, document_id }, { session }));
    return stored ? [stored.title, stored.text] : undefined;
  });
}
