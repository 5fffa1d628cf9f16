import { z } from 'zod';
import { AnyObject } from '../../primitives/names';
import { connectionKind } from './kind';
import { Headers, HttpUrl } from './parts';

export const MAX_OPENAPI_BYTES = 32 * 1024 * 1024;

/** What a `document` is: the document itself, its address, or the path of its file. */
export function documentForm(document: unknown): 'inline' | 'url' | 'file' {
  if (typeof document !== 'string' || /^\s*\{|[\r\n]/.test(document)) return 'inline';
  return /^https?:\/\//i.test(document) && URL.canParse(document) ? 'url' : 'file';
}

const Fields = z.strictObject({
  document: z
    .union([z.string().min(1), AnyObject])
    .optional()
    .describe('A URL, the document itself or, in the configuration file, a path. YAML or JSON.'),
  document_gzip: z
    .base64()
    .optional()
    .describe('The document, compressed. Beside a path, it serves where the file is not.'),
  base_url: HttpUrl.regex(/^[^?#]*$/, 'Leave out the query. Put a key in "headers"')
    .optional()
    .describe('Where calls go, in place of the document’s first server.'),
  server_variables: z.record(z.string(), z.string()).default({}),
  headers: Headers.default({}),
});

export const OpenApiSetup = Fields.refine(
  ({ document, document_gzip }) => (document ?? document_gzip) !== undefined,
  { path: ['document'], error: 'Give the OpenAPI document' },
);
export type OpenApiSetup = z.infer<typeof OpenApiSetup>;

const OpenApiUpload = OpenApiSetup.refine(({ document }) => documentForm(document) !== 'file', {
  path: ['document'],
  error: 'Give a URL or the document itself. Only the configuration file can name a file',
}).refine(({ document, base_url }) => documentForm(document) === 'url' || base_url !== undefined, {
  path: ['base_url'],
  error: 'Give the API’s address, since it receives the connection’s credentials',
});

export const OPENAPI_KIND = connectionKind({
  file: OpenApiSetup,
  api: OpenApiUpload,
  plainFields: ['document_gzip'],
});
