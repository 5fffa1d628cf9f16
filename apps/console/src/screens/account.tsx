import { useState, type ReactNode } from 'react';
import { change } from '../api/hooks';
import { useMe } from '../api/session';
import {
  Card,
  Dialog,
  DialogButton,
  Facts,
  Form,
  Page,
  SecretField,
  ShownOnce,
  type Send,
  type Values,
} from '../ui';
import { NewPasswordField } from './sign-in/layout';

export default function Account(): ReactNode {
  const me = useMe();
  const [changes, setChanges] = useState(0);
  const [token, setToken] = useState<string>();

  async function changePassword(values: Values): Promise<void> {
    await change('password.change', {
      current_password: values.raw('current') || undefined,
      password: values.raw('password'),
    });
    setChanges(changes + 1);
  }

  async function replaceToken(_: Values, send: Send): Promise<void> {
    const reply = await send('people.reissue-token', { id: me.id });
    if ('secret' in reply) setToken(reply.secret);
  }

  return (
    <Page title="Your account" narrow>
      <Card>
        <Facts facts={{ Name: me.name, 'E-mail': me.email, Id: me.id, Role: me.role }} />
      </Card>
      <Card title="Password" description="Changing it signs you out everywhere else.">
        <Form
          key={changes}
          submit="Change password"
          done="Password changed"
          onSubmit={changePassword}
        >
          {/* It tells a password manager which entry to change. */}
          <input hidden readOnly autoComplete="username" value={me.email ?? me.id} />
          <SecretField
            label="Current password"
            name="current"
            autoComplete="current-password"
            hint="Leave it empty if you have none yet."
          />
          <NewPasswordField />
        </Form>
      </Card>
      <Card
        title="Token"
        description="For the toolgate command and the API. It can do all that you can."
        actions={
          <DialogButton
            label="Replace token"
            title="Replace your token?"
            description="The one that you have now stops working at once."
            danger
            onSubmit={replaceToken}
          />
        }
      />
      {token && (
        <Dialog title="Your new token" onClose={() => setToken(undefined)}>
          <ShownOnce label="Token" value={token} />
        </Dialog>
      )}
    </Page>
  );
}
