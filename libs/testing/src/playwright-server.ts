import type { McpCommand } from '@toolgate/contracts/connector';
import { findProgram } from '@toolgate/servers';
import type { z } from 'zod';
import { inCheckout } from './toolgate-process';

const SERVER = inCheckout('node_modules/@playwright/mcp/cli.js');

/** The real `@playwright/mcp` with a headless Chromium, as the `mcp` of a connection. */
export async function playwrightCommand(...args: string[]): Promise<z.input<typeof McpCommand>> {
  const chromium = await findProgram('chromium', console.error);
  // Chromium's own sandbox refuses root, and many machines that run tests do not allow it.
  const browser = ['--headless', '--no-sandbox', '--executable-path', chromium];
  return { command: process.execPath, args: [SERVER, ...browser, ...args] };
}
