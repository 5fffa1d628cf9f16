import { join } from 'node:path';
import { findSandbox, type Confinement, type Sandbox } from '@toolgate/servers';
import type { ServiceContext } from '@toolgate/service';
import { CONFIG_FILES } from '../../../adapter';
import { keyFiles, programCache, programFiles, withEnvFile } from './own-files';
import { Profiles } from './profile/profiles';

/** For a configuration that was applied without its path. */
const USUAL_CONFIG_FILE = 'toolgate.yaml';

/** What all the commands of one connector share. */
export class CommandHost {
  readonly profiles: Profiles;
  private readonly configFiles = new Map<string, string>();
  private readonly listeners = new Set<(file: string) => void>();
  private finding?: Promise<Sandbox>;

  constructor(private readonly context: ServiceContext) {
    this.profiles = new Profiles(context);
    const stopWatching = context.models.watch(CONFIG_FILES, ({ workspace, after }) => {
      if (after === undefined) return void this.configFiles.delete(workspace);
      this.configFiles.set(workspace, after);
      for (const listener of this.listeners) listener(after);
    });
    context.onStop(stopWatching);
  }

  /** A failure is not cached, so a sandbox that the operator installs later is found. */
  sandbox(): Promise<Sandbox> {
    const onProgress = (line: string): void => this.context.log.info(line.trim());
    this.finding ??= findSandbox({ mayInstall: true, onProgress }).catch((error: Error) => {
      this.finding = undefined;
      const otherwise = 'To run it unconfined instead, give it `sandbox: false`.';
      throw new Error(`The command needs a sandbox, and ${error.message} ${otherwise}`);
    });
    return this.finding;
  }

  /** Toolgate's own files, to keep from a command whose configuration is in this folder. */
  guardedFrom(directory: string): Pick<Confinement, 'hidden' | 'readOnly'> {
    const { configFile, mongodbUrl } = this.context.settings;
    const configFiles = new Set([
      ...(configFile === undefined ? [] : [configFile]),
      ...this.configFiles.values(),
      join(directory, USUAL_CONFIG_FILE),
    ]);
    return {
      hidden: [
        this.profiles.dataDir,
        ...[...configFiles].flatMap(withEnvFile),
        ...keyFiles(mongodbUrl),
      ],
      readOnly: [...programFiles(), programCache()],
    };
  }

  /** Tells when a configuration is applied from another file. Returns a function that stops it. */
  onConfigFile(listener: (file: string) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}
