import { signInCallbackUrl, type OAuthSetup } from '@toolgate/contracts/connector';
import type { ReactNode } from 'react';
import { BASE_URL, formError } from '../../../api/client';
import { CopyField, SecretField, Select, TextArea, TextField, type Values } from '../../../ui';
import type { FieldsProps } from './method';

export const PUBLIC_ONLY =
  'A public HTTPS address. A local or private one goes in the configuration file.';

export const SIGN_IN_MODES = {
  shared: 'One shared account',
  each_member: 'Each member links their own',
};

export function WhoSignsIn({ isPersonal, present }: FieldsProps): ReactNode {
  if (isPersonal) return null;
  return (
    <Select
      label="Who signs in"
      name="sign_in"
      options={Object.entries(SIGN_IN_MODES)}
      defaultValue={present?.sign_in}
      hint="Agents that run unattended can use only a shared account."
    />
  );
}

export function OwnAppFields({ required = true }: { required?: boolean }): ReactNode {
  return (
    <>
      <div className="field">
        <span className="hint">
          Register an OAuth app at the vendor, with this callback address.
        </span>
        <CopyField label="Callback address" value={signInCallbackUrl(BASE_URL)} />
      </div>
      <div className="columns">
        <TextField label="Client id" name="client_id" required={required} />
        <SecretField label="Client secret" name="client_secret" required={required} />
      </div>
    </>
  );
}

export function oauthIn(values: Values): OAuthSetup {
  return {
    sign_in: values.text('sign_in') === 'each_member' ? 'each_member' : 'shared',
    client_id: values.optional('client_id'),
    client_secret: values.optional('client_secret'),
  };
}

export function ownAppIn(
  values: Values,
): OAuthSetup & { client_id: string; client_secret: string } {
  return {
    ...oauthIn(values),
    client_id: values.text('client_id'),
    client_secret: values.text('client_secret'),
  };
}

export function HeadersField({
  isPersonal,
  required,
}: FieldsProps & { required?: true }): ReactNode {
  const vault = isPersonal ? '' : ' {{secrets.name}} stands for a provider secret.';
  return (
    <TextArea
      label="Headers"
      name="headers"
      code
      rows={2}
      required={required}
      placeholder="Authorization: Bearer …"
      hint={`One on each line. They are never shown again.${vault}`}
    />
  );
}

export function headersIn(values: Values): Record<string, string> {
  return Object.fromEntries(
    values.lines('headers').map((line, index) => {
      const colon = line.indexOf(':');
      if (colon < 1)
        throw formError(`Header ${index + 1} has no name.`, 'Write it as Name: value.');
      return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
    }),
  );
}
