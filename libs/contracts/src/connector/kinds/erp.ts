import { z } from 'zod';
import { HttpUrl } from './parts';

/** The account and its credentials are all in the vault. */
export const ErpSetup = z.strictObject({});

export const ErpFileSetup = ErpSetup.extend({
  url: HttpUrl.optional().describe(
    'A proxy or private system to use in place of the vendor’s host.',
  ),
});
export type ErpFileSetup = z.infer<typeof ErpFileSetup>;
