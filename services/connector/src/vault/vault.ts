import { PROVIDER_FIELDS } from '@toolgate/catalogue';
import { SECRETS, type VaultSecret } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { Sealer, ServiceContext } from '@toolgate/service';
import { z } from 'zod';
import { privateRecords } from '../adapter/private-records';
import { isBoundTo } from './references';

/** By name. */
export const SEALED_SECRETS = privateRecords('sealed_secret', z.string());

/** The hosts are sealed with the value, so that a new value never goes to the old hosts. */
export interface SealedSecret {
  value: string;
  hosts: string[];
}

export function placeOfSecret(workspace: string, name: string): string {
  return `secret ${workspace}/${name}`;
}

function unusable(why: string): ToolgateError {
  return new ToolgateError('connection_down', { why });
}

/** Reads the secrets that connections refer to. Nothing else can read them. */
export class Vault {
  private readonly opened = new WeakMap<VaultSecret, SealedSecret>();

  constructor(
    private readonly context: Pick<ServiceContext, 'models' | 'records'>,
    private readonly sealer: Sealer,
  ) {}

  async secret(
    workspace: string,
    name: string,
    host: string,
  ): Promise<{ value: string; isPlain: boolean }> {
    const secret = await this.open(workspace, name);
    if (!secret) {
      throw unusable(`The secret "${name}" is not set. An owner can set it in the vault.`);
    }
    if (!isBoundTo(secret.hosts, host)) {
      throw unusable(`The secret "${name}" may go to ${secret.hosts.join(', ')}, not to ${host}.`);
    }
    return { value: secret.value, isPlain: PROVIDER_FIELDS.get(name)?.isPlain === true };
  }

  async setting(workspace: string, name: string): Promise<string | undefined> {
    if (!PROVIDER_FIELDS.get(name)?.isPlain)
      throw unusable(`"${name}" is a secret, not a setting.`);
    return (await this.open(workspace, name))?.value;
  }

  private async open(workspace: string, name: string): Promise<SealedSecret | undefined> {
    const record = this.context.models.get(SECRETS, workspace, name);
    if (record === undefined) return undefined;
    if (!this.opened.has(record)) {
      const sealed = await this.context.records.get(SEALED_SECRETS, workspace, name);
      if (sealed === undefined) return undefined;
      this.opened.set(record, this.sealer.open(sealed, placeOfSecret(workspace, name)));
    }
    return this.opened.get(record);
  }
}
