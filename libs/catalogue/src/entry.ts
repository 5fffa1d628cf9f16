import type { SecretCategory } from '@toolgate/contracts/connector';
import type { AppEntry } from '@toolgate/contracts/policy';

/** An app, with what it takes to set up the kind of connection that it stands for, if any. */
export interface CatalogueEntry extends Omit<AppEntry, 'run_by'> {
  /** Who runs its server, where that is not the vendor that it is named after. */
  run_by?: string;
  form?: SetupForm;
  /** The secrets with fixed names that the kind reads from the vault. Its form asks for them. */
  provider?: Provider;
}

/** What the console makes a kind's set-up form from. */
export interface SetupForm {
  /** Names this way to connect, among the app's others. */
  label: string;
  fields?: FormField[];
  /** Set if people sign in through the workspace's own OAuth app. */
  ownApp?: { hint: string };
  /** For a kind with `connections.<kind>.get` and `.set`: the panel that shows them, and edits one list. */
  reach?: {
    title: string;
    description: string;
    /** The label of each field that is shown. */
    labels: Record<string, string>;
    edits: { name: string; label: string; hint: string };
  };
}

export interface FormField {
  /** Of the field in the kind's set-up. */
  name: string;
  label: string;
  placeholder: string;
  /** Text, by default. A count is at least 1. */
  type?: 'list' | 'count';
  required?: boolean;
}

export interface Provider {
  name: string;
  category: SecretCategory;
  /** Where its fields may go, unless an owner says otherwise. */
  hosts: string[];
  fields: ProviderField[];
}

export interface ProviderField {
  name: string;
  label: string;
  /** Where the vendor shows or makes it. */
  menuPath: string;
  /** It opens nothing by itself, so an adapter may read it and replies may hold it. */
  isPlain?: true;
}

/** A provider whose only secret is an API key. */
export function keyProvider(
  name: string,
  category: SecretCategory,
  key: string,
  host: string,
  menuPath: string,
): Provider {
  return { name, category, hosts: [host], fields: [{ name: key, label: 'API key', menuPath }] };
}
