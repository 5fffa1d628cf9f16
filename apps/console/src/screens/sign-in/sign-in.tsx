import type { Session } from '@toolgate/contracts/workspace';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { client, formError } from '../../api/client';
import { useApi } from '../../api/hooks';
import { optionOf } from '../../api/session';
import {
  DialogButton,
  Form,
  LinkButton,
  SecretField,
  Select,
  TextField,
  type Option,
  type Values,
} from '../../ui';
import { SignInLayout, EmailField } from './layout';

function SingleSignOn(): ReactNode {
  const [path] = useLocation();
  const found = useApi('sso.find', {}).data;
  const andBack = (url: string): string =>
    `${url}?${new URLSearchParams({ return_to: path + location.search })}`;

  async function start(values: Values): Promise<void> {
    const { sso } = await client.run('sso.find', { workspace: values.text('workspace') });
    if (!sso)
      throw formError('That workspace has no single sign-on.', 'Check its id with an admin.');
    location.assign(andBack(sso.url));
  }

  if (!found?.sso && !found?.needs_workspace) return null;
  return (
    <>
      {found.sso ? (
        <LinkButton href={andBack(found.sso.url)}>Continue with {found.sso.name}</LinkButton>
      ) : (
        <DialogButton
          label="Continue with single sign-on"
          title="Single sign-on"
          submit="Continue"
          onSubmit={start}
        >
          <TextField label="Workspace id" name="workspace" required />
        </DialogButton>
      )}
      <p className="divider">or</p>
    </>
  );
}

export default function SignIn({ onSession }: { onSession(session: Session): void }): ReactNode {
  const [path] = useLocation();
  const [choices, setChoices] = useState<Option[]>([]);

  async function signIn(values: Values): Promise<void> {
    const { session, workspaces } = await client.run('session.start', {
      email: values.text('email'),
      password: values.raw('password'),
      workspace: values.optional('workspace'),
    });
    if (session) onSession(session);
    else setChoices(workspaces.map(optionOf));
  }

  return (
    <SignInLayout
      title="Sign in to Toolgate"
      description={path.startsWith('/approvals/') && 'The request that waits for you opens next.'}
      footer={<Link href="/reset-password">Forgot your password, or never set one?</Link>}
    >
      <SingleSignOn />
      <Form submit="Sign in" onSubmit={signIn}>
        <EmailField autoFocus />
        <SecretField label="Password" name="password" autoComplete="current-password" required />
        {choices.length > 0 && (
          <Select
            label="Workspace"
            hint="You belong to several. Choose one."
            name="workspace"
            options={choices}
            autoFocus
          />
        )}
      </Form>
    </SignInLayout>
  );
}
