import type { AppView } from '@toolgate/contracts/policy';
import type { ReactNode } from 'react';
import { change } from '../../api/hooks';
import { ActionButton, Button, Checkbox, DialogButton, LinkButton, OpenButton } from '../../ui';
import { connectionPath } from './labels';
import { ConnectDialog } from './setup/connect-dialog';
import { SignInButton } from './vendor-sign-in';

type Look = Pick<Parameters<typeof Button>[0], 'small' | 'variant'>;

export function AllowPersonalData({ id, ...look }: Look & { id: string }): ReactNode {
  return (
    <DialogButton
      label="Allow personal data"
      button={look}
      title="Allow personal data?"
      description="Calls that hold an e-mail address or a phone number will then go to this service. Your consent goes in the audit log."
      submit="Allow"
      done="Personal data allowed"
      onSubmit={() =>
        change('connections.policy.update', { id, allow_personal_data: true, confirm_terms: true })
      }
    >
      <Checkbox
        required
        label="The vendor’s terms and data processing agreement cover this data, and it may be stored abroad."
      />
    </DialogButton>
  );
}

export function RequestConsent({ id, ...look }: Look & { id: string }): ReactNode {
  return (
    <ActionButton
      label="Request consent"
      {...look}
      operation="connections.request-consent"
      input={{ id }}
      done="The owners have been asked"
    />
  );
}

/** Nothing, where the next step is somebody else's. */
export function NextActionButton({ card, ...look }: Look & { card: AppView }): ReactNode {
  const { id } = card;
  const signIn = (words: string): ReactNode => (
    <SignInButton id={id} {...look}>
      {words}
    </SignInButton>
  );
  const link = (words: string, to: string): ReactNode => (
    <LinkButton to={to} {...look}>
      {words}
    </LinkButton>
  );
  switch (card.next_action?.action) {
    case 'connect':
      return (
        <OpenButton label="Connect" button={{ ...look, 'aria-label': `Connect ${card.name}` }}>
          {(close) => <ConnectDialog card={card} onClose={close} />}
        </OpenButton>
      );
    case 'sign_in':
      return signIn('Sign in');
    case 'link_account':
      return signIn('Link your account');
    case 'reconnect':
      return link('Check set-up', connectionPath(id, 'settings'));
    case 'resume':
      return (
        <ActionButton
          label="Resume"
          {...look}
          operation="connections.resume"
          input={{ id }}
          done="The pause has ended"
        />
      );
    case 'allow_personal_data':
      return <AllowPersonalData id={id} {...look} />;
    case 'request_consent':
      return <RequestConsent id={id} {...look} />;
    case 'review_tools':
      return link('Review tools', `${connectionPath(id, 'tools')}&show=held`);
    case 'tick_tools':
      return link('Choose tools', connectionPath(id, 'tools'));
    default:
      return null;
  }
}
