import { useState, type ReactNode } from 'react';
import { Disclosure, SecretField, Select, TextField } from '../../../ui';
import { HeadersField, headersIn, oauthIn, OwnAppFields, PUBLIC_ONLY, WhoSignsIn } from './fields';
import { type Entry, type FieldsProps, type Method } from './method';

const AUTHENTICATION = [
  ['oauth', 'Sign in with OAuth'],
  ['headers', 'A key in a header'],
  ['none', 'None'],
] as const;

function AddressFields(props: FieldsProps): ReactNode {
  const { app, isPersonal, present } = props;
  const [way, setWay] = useState('oauth');
  const keepsScopes = present?.sign_in === 'each_member' && !isPersonal;
  const known = app?.addresses.length
    ? `Known addresses: ${app.addresses.join(', ')}`
    : PUBLIC_ONLY;
  return (
    <>
      <TextField
        label="Server address"
        name="url"
        type="url"
        required
        placeholder="https://mcp.example.com/mcp"
        hint={known}
      />
      <Select
        label="Authentication"
        name="way"
        options={AUTHENTICATION}
        value={way}
        onChange={({ target }) => setWay(target.value)}
      />
      {way === 'headers' && <HeadersField isPersonal={isPersonal} required />}
      {way === 'oauth' && (
        <>
          <WhoSignsIn {...props} />
          <Disclosure summary="Your own OAuth app, and scopes">
            <OwnAppFields required={false} />
            <TextField
              label="Scopes"
              name="scopes"
              defaultValue={keepsScopes ? '' : app?.scopes.join(' ')}
              hint={
                keepsScopes
                  ? 'Left empty, these and your app stay as they are.'
                  : 'By default, those that the server asks for.'
              }
            />
          </Disclosure>
        </>
      )}
    </>
  );
}

export const BY_ADDRESS: Method = {
  label: 'An MCP server’s address',
  badge: 'not_verified',
  Fields: AddressFields,
  read(values, app) {
    const scopes = values.optional('scopes') === undefined ? undefined : values.list('scopes');
    const oauth = values.text('way') === 'oauth' ? { ...oauthIn(values), scopes } : undefined;
    return { app: app?.id, mcp: { url: values.text('url'), headers: headersIn(values), oauth } };
  },
};

const withOAuth: Method['read'] = (values, app) => ({ app: app?.id, oauth: oauthIn(values) });

/** The ways into an app's own MCP server, by the catalogue's names for them. */
export const HOSTED: Partial<Record<Entry['sign_in'][number], Method>> = {
  oauth: { label: 'Its MCP server, by signing in', Fields: WhoSignsIn, read: withOAuth },
  own_app: {
    label: 'Its MCP server, with your own OAuth app',
    Fields: (props) => (
      <>
        <OwnAppFields />
        <WhoSignsIn {...props} />
      </>
    ),
    read: withOAuth,
  },
  key: {
    label: 'Its MCP server, with a key',
    Fields: () => (
      <SecretField label="Key" name="key" required hint="It is sealed, and never shown again." />
    ),
    read: (values, app) => ({ app: app?.id, key: values.text('key') }),
  },
};
