import { entryOfKind, type FormField } from '@toolgate/catalogue';
import type { ReactNode } from 'react';
import { client } from '../../../api/client';
import { useAll } from '../../../api/hooks';
import { useMe } from '../../../api/session';
import { Loaded, Notice, SecretField, TextField, type Values } from '../../../ui';
import { OwnAppFields, ownAppIn, WhoSignsIn } from './fields';
import type { FieldsProps, Method } from './method';

const IN_VAULT = 'vault.';
const COUNT = { type: 'number', min: 1 };

/** A provider's secrets. Only an owner can fill them in. */
function VaultFields({ provider }: { provider: string }): ReactNode {
  const { isOwner } = useMe();
  return (
    <Loaded query={useAll('secrets.list', {})}>
      {(secrets) => {
        const fields = secrets.filter((secret) => secret.provider === provider);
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

async function storeSecrets(values: Values): Promise<void> {
  for (const field of [...values.data.keys()].filter((key) => key.startsWith(IN_VAULT))) {
    const value = values.optional(field);
    if (value) await client.run('secrets.set', { name: field.slice(IN_VAULT.length), value });
  }
}

function valueOf({ name, type, required }: FormField, values: Values): unknown {
  if (type === 'list') return values.list(name);
  if (type === 'count') return values.number(name);
  return required ? values.text(name) : values.optional(name);
}

function CatalogueFields(props: FieldsProps): ReactNode {
  const { form, provider } = entryOfKind(props.app?.kind) ?? {};
  return (
    <>
      {provider && <VaultFields provider={provider.name} />}
      {form?.fields && (
        <div className="columns">
          {form.fields.map(({ type, ...field }) => (
            <TextField key={field.name} {...field} {...(type === 'count' && COUNT)} />
          ))}
        </div>
      )}
      {form?.ownApp && (
        <>
          <OwnAppFields />
          <p className="hint">{form.ownApp.hint}</p>
          <WhoSignsIn {...props} />
        </>
      )}
    </>
  );
}

/** The set-up form that a kind's entry in the catalogue describes, if it describes one. */
export function methodFromCatalogue(kind: string): Method | undefined {
  const form = entryOfKind(kind)?.form;
  if (form === undefined) return undefined;
  const { label, fields = [], ownApp } = form;
  return {
    label,
    Fields: CatalogueFields,
    async read(values) {
      await storeSecrets(values);
      const typed = Object.fromEntries(fields.map((each) => [each.name, valueOf(each, values)]));
      return { [kind]: { ...typed, oauth: ownApp && ownAppIn(values) } };
    },
  };
}
