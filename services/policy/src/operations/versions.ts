import {
  CONNECTION_POLICIES,
  getConnectionPolicy,
  getPersonalMode,
  getToolSetting,
  PERSONAL_MODES,
} from '@toolgate/contracts/policy';
import { recordOfId, type ServiceContext } from '@toolgate/service';
import { entryOf } from './tool-settings';

export function defineVersions({ versions }: ServiceContext): void {
  versions.define(getConnectionPolicy, recordOfId(CONNECTION_POLICIES));
  versions.define(getToolSetting, (tool, { caller, records }) =>
    entryOf(records, caller.workspace, tool),
  );
  versions.define(getPersonalMode, ({ tool }, { caller, records }) =>
    records.get(PERSONAL_MODES, caller.workspace, `${caller.id}/${tool}`),
  );
}
