import { Dialog as Radix } from 'radix-ui';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { beginSession, resumeSession, SignedIn, useSession } from '../api/session';
import { Loaded } from '../ui/states';
import { CrashGuard } from './crash-guard';
import { Frame } from './frame';

const SignIn = lazy(() => import('../screens/sign-in/sign-in'));
const EmbeddedApproval = lazy(() => import('../screens/approvals/embedded'));
const SetPassword = lazy(() => import('../screens/sign-in/set-password'));
const ResetPassword = lazy(() => import('../screens/sign-in/reset-password'));

/** Hides the whole screen, any open dialog included, and keeps the keyboard from it. */
function Cover({ children }: { children: ReactNode }): ReactNode {
  return (
    <Radix.Root open>
      <Radix.Portal>
        <Radix.Content className="cover" aria-describedby={undefined}>
          <Radix.Title className="unseen">Your session has ended</Radix.Title>
          <Suspense>{children}</Suspense>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/**
 * The sign-in form takes the place of any screen, so that the address outlasts signing in. When a
 * session ends, the screen stays behind the form, so that a draft outlasts it too.
 */
function Guarded(): ReactNode {
  const session = useSession();
  const [person, setPerson] = useState(session.data);
  if (session.data && session.data !== person) setPerson(session.data);

  if (person) {
    return (
      <SignedIn value={person}>
        <Frame key={person.id} />
        {session.data === null && (
          <Cover>
            <SignIn onSession={(next) => resumeSession(person, next)} />
          </Cover>
        )}
      </SignedIn>
    );
  }
  if (session.data === null) return <SignIn onSession={(first) => beginSession(first.person)} />;
  return (
    <main className="sign-in-layout">
      <Loaded query={session}>{() => null}</Loaded>
    </main>
  );
}

export function App(): ReactNode {
  return (
    <CrashGuard>
      <Suspense>
        <Switch>
          <Route path="/set-password" component={SetPassword} />
          <Route path="/reset-password" component={ResetPassword} />
          <Route path="/embed/approvals/:id" component={EmbeddedApproval} />
          <Route component={Guarded} />
        </Switch>
      </Suspense>
    </CrashGuard>
  );
}
