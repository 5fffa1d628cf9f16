import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { client } from '../../api/client';
import { Form, Notice, type Values } from '../../ui';
import { SignInLayout, EmailField } from './layout';

export default function ResetPassword(): ReactNode {
  const [isAsked, setAsked] = useState(false);

  async function ask(values: Values): Promise<void> {
    await client.run('password.reset', { email: values.text('email') });
    setAsked(true);
  }

  return (
    <SignInLayout
      title="Reset your password"
      description="Toolgate e-mails you a link that sets a new one."
      footer={<Link href="/">Back to sign-in</Link>}
    >
      {isAsked ? (
        <Notice tone="green" title="Check your e-mail">
          If that address is known here, a link is on its way.
        </Notice>
      ) : (
        <Form submit="Send the link" onSubmit={ask}>
          <EmailField autoFocus />
        </Form>
      )}
      <p className="hint">
        If your workspace sends no e-mail, ask an owner to reset you in Settings.
      </p>
    </SignInLayout>
  );
}
