import type { ReactNode } from 'react';
import { change, useApi } from '../api/hooks';
import { DialogButton } from '../ui/dialog';
import { Notice } from '../ui/states';
import { Untrusted } from '../ui/untrusted';

export function NewSsoNotice(): ReactNode {
  const provider = useApi('people.me', {}).data?.new_sso;
  if (provider === undefined) return null;

  const { issuer, by } = provider;
  return (
    <Notice
      tone="amber"
      title="Single sign-on has a new provider"
      action={
        <DialogButton
          label="Accept"
          button={{ small: true }}
          title="Accept this provider?"
          description={<Untrusted text={`Whoever runs ${issuer} can then sign in as you.`} />}
          submit="Accept provider"
          done="Provider accepted"
          onSubmit={() => change('sso.accept', { issuer })}
        />
      }
      text={`${by} named ${issuer}. It cannot sign you in until you accept it.`}
    />
  );
}
