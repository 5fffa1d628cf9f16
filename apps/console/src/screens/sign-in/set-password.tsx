import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useLocationProperty } from 'wouter/use-browser-location';
import { client } from '../../api/client';
import { useApi } from '../../api/hooks';
import { beginSession, nameOf } from '../../api/session';
import { Form, Loading, ProblemNotice, type Values } from '../../ui';
import { SignInLayout, EmailField, NewPasswordField } from './layout';

/** Where the first start's link, an invitation and a reset all lead. */
export default function SetPassword(): ReactNode {
  const [, navigate] = useLocation();
  const link_token = useLocationProperty(() => location.hash.slice(1));
  const { data: link, error } = useApi('password.read-link', { link_token });

  async function save(values: Values): Promise<void> {
    const input = { link_token, password: values.raw('password'), email: values.text('email') };
    const { person } = await client.run('password.set', input);
    navigate('/', { replace: true });
    beginSession(person);
  }

  if (!link) {
    return (
      <SignInLayout title="Set your password" footer={<Link href="/">Go to sign-in</Link>}>
        {error ? <ProblemNotice error={error} /> : <Loading />}
      </SignInLayout>
    );
  }
  const { person, workspace, has_password } = link;
  return (
    <SignInLayout
      title={has_password ? 'Choose a new password' : 'Welcome to Toolgate'}
      description={`Set the password for ${nameOf(person)} in ${nameOf(workspace)}.`}
    >
      <Form submit="Set password and sign in" onSubmit={save}>
        <EmailField
          hint="You will sign in with this address."
          defaultValue={person.email}
          readOnly={person.email !== undefined}
        />
        <NewPasswordField />
      </Form>
      <p className="hint">
        For the command line or the API, make a token under your account afterwards. Or give this
        link to <code>toolgate people claim-token</code> in place of setting a password.
      </p>
    </SignInLayout>
  );
}
