import { recordKind } from '@toolgate/contracts/primitives';
import { z } from 'zod';

/** The path of the file that was last applied to a workspace, under the workspace's id. */
export const CONFIG_FILES = recordKind({
  name: 'config_file',
  owner: 'connector',
  schema: z.string(),
});
