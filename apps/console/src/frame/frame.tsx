import { Compass, Menu, X } from 'lucide-react';
import { Suspense, useEffect, useRef, useState, type ReactNode } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { useApprovalFeed } from '../api/approvals';
import { useApi } from '../api/hooks';
import { nameOf, useMe } from '../api/session';
import { Button, LinkButton } from '../ui/button';
import { Page } from '../ui/layout';
import { Empty, Loading, Notice } from '../ui/states';
import { CrashGuard } from './crash-guard';
import { NewSsoNotice } from './new-sso-notice';
import { ResetNotice } from './reset-notice';
import { SCREENS } from './routes';
import { Sidebar } from './sidebar';

function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty
        icon={Compass}
        title="There is no such page"
        action={<LinkButton to="/">Go to the start</LinkButton>}
      >
        The link may be old, or the page may be for owners and admins.
      </Empty>
    </Page>
  );
}

export function Frame(): ReactNode {
  const { isAdmin } = useMe();
  const [path] = useLocation();
  const workspace = useApi('workspace.get', {}).data;
  const { isInterrupted } = useApprovalFeed();
  const [isMenuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);
  const screens = SCREENS.filter(({ adminsOnly }) => isAdmin || !adminsOnly);

  // As after loading a page, reading starts again from the top.
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <div className="frame" data-menu-open={isMenuOpen}>
      <button className="skip-link button" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <header className="side">
        <div className="brand">
          <Link href="/" onClick={() => setMenuOpen(false)}>
            <img src="console/icon.svg" alt="Start" />
          </Link>
          <strong>{workspace ? nameOf(workspace) : 'Toolgate'}</strong>
          <Button
            variant="quiet"
            icon={isMenuOpen ? X : Menu}
            aria-label="Menu"
            aria-expanded={isMenuOpen}
            onClick={() => setMenuOpen(!isMenuOpen)}
          />
        </div>
        <Sidebar screens={screens} onLeave={() => setMenuOpen(false)} />
      </header>
      <main ref={main} tabIndex={-1}>
        {isInterrupted && (
          <Notice>Reconnecting to Toolgate. What you see may be out of date.</Notice>
        )}
        {workspace?.agents_stopped && (
          <Notice tone="amber" title="All agents are stopped">
            Every call is refused until an owner or admin lets them run again in Settings.
          </Notice>
        )}
        <ResetNotice />
        <NewSsoNotice />
        <CrashGuard key={path}>
          <Suspense
            fallback={
              <div className="page">
                <Loading />
              </div>
            }
          >
            <Switch>
              {screens.map(({ path: pattern, View }) => (
                <Route key={pattern} path={pattern}>
                  <View />
                </Route>
              ))}
              <Route component={NotFound} />
            </Switch>
          </Suspense>
        </CrashGuard>
      </main>
    </div>
  );
}
