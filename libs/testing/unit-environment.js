import { ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { Server, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import QuickGlobalsEnvironment from './jest-environment.js';

const REFUSED = [
  [Server.prototype, 'listen'],
  [Socket.prototype, 'connect'],
  [ChildProcess.prototype, 'spawn'],
].map(([owner, method]) => ({ owner, method, original: owner[method] }));

/** Fails a unit test that starts or reaches a server, or runs another program. */
export default class UnitEnvironment extends QuickGlobalsEnvironment {
  folder = mkdtempSync(join(tmpdir(), 'toolgate-'));

  async setup() {
    await super.setup();
    this.global.process.env.TOOLGATE_TEST_DIR = this.folder;
    for (const { owner, method } of REFUSED) {
      owner[method] = () => {
        throw new Error(`A unit test may not ${method}. Move it to test/integration.`);
      };
    }
  }

  // Node's own modules are shared with the test files that this process runs next.
  async teardown() {
    for (const { owner, method, original } of REFUSED) owner[method] = original;
    rmSync(this.folder, { recursive: true, force: true });
    await super.teardown();
  }
}
