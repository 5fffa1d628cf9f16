import { useMutation } from '@tanstack/react-query';
import { SIGN_IN_OUTCOME_COOKIE, type SignInOutcome } from '@toolgate/contracts/connector';
import { useEffect, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { client, formError } from '../../api/client';
import { change } from '../../api/hooks';
import { Button, ConfirmButton, Loading, Page, toast, toastProblem } from '../../ui';

const CAME_FROM = 'toolgate.before-vendor';

async function leaveForVendor(id: string, from: string): Promise<void> {
  const { url } = await client.run('connections.sign-in', { id });
  // At another address than the public one, cookies set here would not come back.
  if (new URL(url).origin !== location.origin) return location.assign(url);
  const reply = await fetch(url, { method: 'POST', headers: { accept: 'application/json' } });
  if (!reply.ok) throw formError('The sign-in could not begin.', 'Try again.');
  sessionStorage.setItem(CAME_FROM, from);
  location.assign(((await reply.json()) as { url: string }).url);
}

export function SignInButton({
  id,
  ...button
}: Parameters<typeof Button>[0] & { id: string }): ReactNode {
  const [here] = useLocation();
  const leaving = useMutation({
    mutationFn: () => leaveForVendor(id, here),
    onError: toastProblem,
  });
  return <Button {...button} busy={leaving.isPending} onClick={() => leaving.mutate()} />;
}

const AFTER_SIGN_OUT = {
  done: 'The vendor has revoked its tokens.',
  pending: 'The vendor did not answer. Toolgate will try to revoke its tokens for a day.',
  not_offered: 'This vendor cannot revoke tokens. Withdraw the grant in your account there.',
};

export function UnlinkButton({ id, person }: { id: string; person?: string }): ReactNode {
  async function unlink(): Promise<void> {
    const { revocation } = await change('connections.sign-out', { id, person });
    toast('Account unlinked', { detail: AFTER_SIGN_OUT[revocation] });
  }
  return (
    <ConfirmButton
      label="Unlink"
      title="Unlink this account?"
      description="Calls that use it are refused until it is linked again."
      onSubmit={unlink}
    />
  );
}

/** Taking it removes it, so that a reload or the back button shows nothing. */
function takeOutcome(): SignInOutcome | undefined {
  const value = new RegExp(`(?:^|; )${SIGN_IN_OUTCOME_COOKIE}=([^;]+)`).exec(document.cookie)?.[1];
  document.cookie = `${SIGN_IN_OUTCOME_COOKIE}=; path=/; max-age=0`;
  return value === undefined ? undefined : (JSON.parse(decodeURIComponent(value)) as SignInOutcome);
}

export default function BackFromVendor(): ReactNode {
  const [, go] = useLocation();
  useEffect(() => {
    const outcome = takeOutcome();
    if (outcome && 'why' in outcome)
      toast(outcome.why, { detail: outcome.next_step, isFailure: true });
    else if (outcome) toast('Signed in', { detail: `Account: ${outcome.account_name}` });
    go(sessionStorage.getItem(CAME_FROM) ?? '/integrations', { replace: true });
  }, [go]);
  return (
    <Page title="Signing in">
      <Loading />
    </Page>
  );
}
