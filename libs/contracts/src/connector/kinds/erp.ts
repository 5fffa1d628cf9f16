import { z } from 'zod';
import { connectionKind } from './kind';
import { HttpUrl } from './parts';

/** The account and its credentials are all in the vault. */
const ErpSetup = z.strictObject({});

const ErpFileSetup = ErpSetup.extend({
  url: HttpUrl.optional().describe(
    'A proxy or private system to use in place of the vendor’s host.',
  ),
});
export type ErpFileSetup = z.infer<typeof ErpFileSetup>;

/** NetSuite and SAP are set up alike. */
export const ERP_KIND = connectionKind({ file: ErpFileSetup, api: ErpSetup });
