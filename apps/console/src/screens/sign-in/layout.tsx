import type { ComponentProps, ReactNode } from 'react';
import { SecretField, TextField, useTitle } from '../../ui';

/** The page around a form that comes before a session. */
export function SignInLayout(props: {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}): ReactNode {
  useTitle(props.title);
  return (
    <main className="sign-in-layout">
      <img src="console/icon.svg" alt="" />
      <header>
        <h1>{props.title}</h1>
        {props.description && <p className="muted">{props.description}</p>}
      </header>
      <div className="card stack">{props.children}</div>
      {props.footer}
    </main>
  );
}

export function EmailField(props: Omit<ComponentProps<typeof TextField>, 'label'>): ReactNode {
  return (
    <TextField
      label="E-mail"
      name="email"
      type="email"
      autoComplete="username"
      required
      {...props}
    />
  );
}

export function NewPasswordField(): ReactNode {
  return (
    <SecretField
      label="New password"
      hint="12 characters or more. A few unrelated words work well."
      name="password"
      required
    />
  );
}
