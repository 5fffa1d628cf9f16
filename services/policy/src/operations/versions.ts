import { CONNECTION_POLICIES, PERSONAL_MODES, VERSIONED } from '@toolgate/contracts';
import { recordOfId, type ServiceContext } from '@toolgate/service';
import { entryOf } from './tool-settings';

export function defineVersions({ versions }: ServiceContext): void {
  versions.define(VERSIONED.connectionPolicy, recordOfId(CONNECTION_POLICIES));
  versions.define(VERSIONED.tool, (tool, { caller, records }) =>
    entryOf(records, caller.workspace, tool),
  );
  versions.define(VERSIONED.mode, ({ tool }, { caller, records }) =>
    records.get(PERSONAL_MODES, caller.workspace, `${caller.id}/${tool}`),
  );
}
