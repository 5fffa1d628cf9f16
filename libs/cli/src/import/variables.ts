import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { toVariableName } from '@toolgate/contracts/config';
import { toEnvLine } from '../config/env-file';
import type { Variables } from '../config/variables';
import { holdsSecret } from './secrets';

/** Why one server is left out. It never quotes a value. */
export class Unimportable extends Error {}

export interface Surroundings {
  /** What the environment and the env file already hold. */
  taken: Variables;
  inputDefaults: Map<string, string>;
  /** What `${workspaceFolder}` means. */
  folder: string;
}

const REFERENCE = /(\$\{[^{}]*\})/;
const FROM_ENVIRONMENT = /^(?:env:)?([A-Za-z_]\w{0,199})(?::-(.*))?$/s;

const asText = (text: string): string => text.replaceAll('${', () => '$${');

export const hasReference = (text: string): boolean => REFERENCE.test(text);

/** Rewrites one server's values for the configuration file, and keeps what it takes out of them. */
export class ServerVariables {
  /** New lines for the env file, by the variable's name. */
  readonly lines = new Map<string, string>();
  /** Variables that the file refers to and that nothing sets yet. */
  readonly unset = new Set<string>();
  readonly taken: Variables;

  constructor(
    private readonly id: string,
    private readonly surroundings: Surroundings,
  ) {
    this.taken = { ...surroundings.taken };
  }

  rewrite(text: string, { label, isSecret }: { label: string; isSecret: boolean }): string {
    const parts = text.split(REFERENCE);
    const rewritten = parts.map((part, index) => {
      if (index % 2 === 1) return this.translate(part.slice(2, -1));
      // Beside a reference stands a word such as "Bearer", unless it shows itself to be more.
      const mustMove = parts.length === 1 ? isSecret : holdsSecret(part);
      return mustMove && part !== '' ? this.move(label, part) : asText(part);
    });
    return rewritten.join('');
  }

  private translate(reference: string): string {
    const { folder, inputDefaults } = this.surroundings;
    const builtIn = new Map([
      ['workspaceFolder', folder],
      ['workspaceFolderBasename', basename(folder)],
      ['userHome', homedir()],
      ['pathSeparator', sep],
      ['/', sep],
    ]).get(reference);
    if (builtIn !== undefined) return asText(builtIn);

    if (reference.startsWith('input:')) {
      const input = reference.slice('input:'.length);
      return this.refer(toVariableName(`${this.id}_${input}`), inputDefaults.get(input));
    }
    const [, name, fallback] = FROM_ENVIRONMENT.exec(reference) ?? [];
    if (name !== undefined) return this.refer(name, fallback);
    throw new Unimportable('it uses a ${…} that only its editor can fill in');
  }

  private refer(name: string, fallback: string | undefined): string {
    if (this.taken[name] === undefined) {
      if (fallback === undefined) this.unset.add(name);
      else this.keep(name, fallback);
    }
    return `\${${name}}`;
  }

  private move(label: string, value: string): string {
    const base = toVariableName(`${this.id}_${label}`);
    let name = base;
    for (let count = 2; this.taken[name] !== undefined; count += 1) name = `${base}_${count}`;
    this.keep(name, value);
    return `\${${name}}`;
  }

  private keep(name: string, value: string): void {
    const line = toEnvLine(name, value);
    if (line === undefined) {
      throw new Unimportable(`the value for ${name} cannot be written to an env file`);
    }
    this.lines.set(name, line);
    this.taken[name] = value;
  }
}
