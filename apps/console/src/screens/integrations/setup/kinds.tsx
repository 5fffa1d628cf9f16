import type { ReactNode } from 'react';
import { client, mistake } from '../../../api/client';
import { useAll } from '../../../api/hooks';
import { useMe } from '../../../api/session';
import {
  Disclosure,
  Loaded,
  Notice,
  SecretField,
  TextArea,
  TextField,
  type Values,
} from '../../../ui';
import { HeadersField, headersIn, oauthIn, OwnAppFields, PUBLIC_ONLY, WhoSignsIn } from './fields';
import { type Method, type Setup } from './method';

const IN_VAULT = 'vault.';

/** The provider secrets whose names start with `prefix`. Only an owner can fill them in. */
function VaultFields({ prefix }: { prefix: string }): ReactNode {
  const { isOwner } = useMe();
  return (
    <Loaded query={useAll('secrets.list', {})}>
      {(secrets) => {
        const fields = secrets.filter(({ name, provider }) => provider && name.startsWith(prefix));
        const missing = fields.filter(
          ({ is_set, label }) => !is_set && !label?.includes('optional'),
        );
        if (!isOwner) {
          const names = missing.map(({ label }) => label).join(', ');
          return (
            names && (
              <Notice tone="amber">
                An owner must first set these under Provider Secrets: {names}.
              </Notice>
            )
          );
        }
        return fields.map((field) => (
          <SecretField
            key={field.name}
            name={IN_VAULT + field.name}
            label={`${field.provider}: ${field.label}`}
            required={missing.includes(field)}
            hint={field.is_set ? 'Already set. Leave it empty to keep it.' : field.menu_path}
          />
        ));
      }}
    </Loaded>
  );
}

function fromVault(prefix: string, setupOf: (values: Values) => Setup, more?: ReactNode): Method {
  return {
    label: 'With provider secrets',
    Fields: () => (
      <>
        <VaultFields prefix={prefix} />
        {more}
      </>
    ),
    async read(values) {
      for (const field of [...values.data.keys()].filter((key) => key.startsWith(IN_VAULT))) {
        const value = values.optional(field);
        if (value) await client.run('secrets.set', { name: field.slice(IN_VAULT.length), value });
      }
      return setupOf(values);
    },
  };
}

async function gzipInBase64(file: File): Promise<string> {
  const packed = await new Response(
    file.stream().pipeThrough(new CompressionStream('gzip')),
  ).arrayBuffer();
  return btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
}

const OPENAPI: Method = {
  label: 'An OpenAPI document',
  Fields: () => (
    <>
      <TextField
        label="Document’s address"
        name="document"
        type="url"
        placeholder="https://api.example.com/openapi.json"
      />
      <TextField
        label="Or its file"
        name="file"
        type="file"
        accept=".json,.yaml,.yml"
        hint="OpenAPI 3.0 or 3.1, in JSON or YAML."
      />
      <TextField
        label="API’s address"
        name="base_url"
        type="url"
        hint={`Where calls go, needed with a file. ${PUBLIC_ONLY}`}
      />
      <HeadersField isPersonal={false} />
    </>
  ),
  async read(values) {
    const [file, address] = [values.file('file'), values.optional('document')];
    if (!file === !address) throw mistake('Give the document’s address or its file, and not both.');
    const base_url = values.optional('base_url');
    if (file && !base_url) throw mistake('A file needs the API’s address too.');
    const document = file ? { document_gzip: await gzipInBase64(file) } : { document: address };
    return {
      openapi: { ...document, base_url, headers: headersIn(values) },
    };
  },
};

const ownAppIn = (values: Values): NonNullable<Setup['jira']>['oauth'] => ({
  ...oauthIn(values),
  client_id: values.text('client_id'),
  client_secret: values.text('client_secret'),
});

const GITHUB: Method = {
  label: 'Kept to approved organisations',
  Fields: (props) => (
    <>
      <TextField
        label="Approved organisations"
        name="organisations"
        required
        placeholder="acme, acme-labs"
        hint="Nothing outside them is listed, read or changed."
      />
      <OwnAppFields required={false} />
      <WhoSignsIn {...props} />
      <Disclosure summary="A GitHub App, beside or in place of the OAuth app">
        <TextField label="App’s client id" name="app_id" />
        <TextArea
          label="App’s private key"
          name="private_key"
          code
          hint="The text of its .pem file. It is never shown again."
        />
      </Disclosure>
    </>
  ),
  read(values) {
    const oauth = values.optional('client_id') ? ownAppIn(values) : undefined;
    const app = values.optional('app_id')
      ? { client_id: values.text('app_id'), private_key: values.text('private_key') }
      : undefined;
    if (!oauth && !app) throw mistake('Give an OAuth app, a GitHub App or both.');
    return { github: { organisations: values.list('organisations'), oauth, app } };
  },
};

const JIRA: Method = {
  label: 'Kept to one site and its approved projects',
  Fields: (props) => (
    <>
      <div className="columns">
        <TextField label="Site" name="site" required placeholder="acme.atlassian.net" />
        <TextField label="Project keys" name="projects" required placeholder="OPS, WEB" />
      </div>
      <OwnAppFields />
      <p className="hint">The app needs the scopes read:jira-work, write:jira-work and read:me.</p>
      <WhoSignsIn {...props} />
    </>
  ),
  read: (values) => ({
    jira: {
      site: values.text('site'),
      projects: values.list('projects'),
      oauth: ownAppIn(values),
    },
  }),
};

/** By the kinds that Toolgate speaks itself. */
export const KINDS: Record<string, Method | undefined> = {
  openapi: OPENAPI,
  github: GITHUB,
  jira: JIRA,
  knowledge_base: {
    label: 'No credentials',
    Fields: () => null,
    read: () => ({ knowledge_base: {} }),
  },
  netsuite: fromVault('netsuite_', () => ({ netsuite: {} })),
  sap: fromVault('sap_', () => ({ sap: {} })),
  search: fromVault('brave_', () => ({ search: {} })),
  model: fromVault(
    'anthropic_',
    (values) => ({
      model: { model: values.optional('model'), max_tokens: values.number('max_tokens') },
    }),
    <div className="columns">
      <TextField label="Model" name="model" placeholder="Default" />
      <TextField
        label="Longest answer, in tokens"
        name="max_tokens"
        type="number"
        min={1}
        placeholder="Default"
      />
    </div>,
  ),
};
