import { z } from 'zod';
import { connectionKind } from './kind';
import { Headers, HttpUrl, KEPT_SIGN_IN, OAuthSetup } from './parts';

const Path = z.string().min(1);

export const SandboxLimits = z.strictObject({
  read: z
    .array(Path)
    .optional()
    .describe('It sees only these, `write`, its own program and the system’s folders.'),
  write: z.array(Path).optional().describe('With this or `read`, it can change only these.'),
  network: z.boolean().optional().describe('`false` cuts it off, from this machine’s ports too.'),
});
export type SandboxLimits = z.infer<typeof SandboxLimits>;

export const McpCommand = z.strictObject({
  command: z.string().min(1).describe('Run without a shell, in a sandbox.'),
  args: z.array(z.string()).default([]),
  env: z
    .record(z.string(), z.string())
    .default({})
    .describe('All it gets, besides PATH and the like.'),
  cwd: Path.optional().describe('Where it runs. By default, the file’s folder.'),
  sandbox: z
    .union([z.boolean(), SandboxLimits])
    .optional()
    .describe('Tightens the default sandbox. `false` runs it unconfined.'),
});

export const McpUrl = z.strictObject({
  url: HttpUrl,
  headers: Headers.default({}),
  oauth: OAuthSetup.optional(),
});

export const McpSetup = z.union([McpCommand, McpUrl]);
export type McpSetup = z.infer<typeof McpSetup>;

export const MCP_KIND = connectionKind({
  file: McpSetup,
  api: McpUrl,
  replacement: McpUrl.extend({ oauth: OAuthSetup.extend(KEPT_SIGN_IN).optional() }),
  plainFields: ['command', 'cwd', 'read', 'write'],
});
