import { VERSIONED } from '@toolgate/contracts/api';
import { CONNECTION_POLICIES, PERSONAL_MODES } from '@toolgate/contracts/policy';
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
