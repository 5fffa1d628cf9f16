import { tell } from '@toolgate/cli';
import type { ConnectionConfig } from '@toolgate/contracts/config';
import { findSandbox } from '@toolgate/servers';

export function isConfined({ mcp }: ConnectionConfig): boolean {
  return mcp !== undefined && 'command' in mcp && mcp.sandbox !== false;
}

/** Gets a sandbox if the machine lacks one. If none can run, it says why and how to get one. */
export function whyNoSandbox(): Promise<string | undefined> {
  return findSandbox({ mayInstall: true, onProgress: tell }).then(
    () => undefined,
    (error: Error) => error.message,
  );
}
