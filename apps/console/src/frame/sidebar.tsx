import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { countPending, useQueue } from '../api/approvals';
import { nameOf, signOut, useMe } from '../api/session';
import { Button } from '../ui/button';
import { Avatar } from '../ui/layout';
import { toastProblem } from '../ui/toast';
import { GROUPS, type Screen } from './routes';

export function Sidebar({ screens, onLeave }: { screens: Screen[]; onLeave(): void }): ReactNode {
  const me = useMe();
  const [here] = useLocation();
  const waiting = countPending(useQueue().data);

  function entry({ path, nav }: Screen): ReactNode {
    const isCurrent = here === path || here.startsWith(`${path}/`);
    return (
      nav && (
        <li key={path}>
          <Link href={path} aria-current={isCurrent ? 'page' : undefined} onClick={onLeave}>
            <nav.icon />
            {nav.label}
            {path === '/approvals' && waiting > 0 && <span className="count">{waiting}</span>}
          </Link>
        </li>
      )
    );
  }

  return (
    <nav className="sidebar" aria-label="Main">
      {GROUPS.map((group) => (
        <ul key={group} aria-label={group}>
          {screens.filter(({ nav }) => nav?.group === group).map(entry)}
        </ul>
      ))}
      <div className="account">
        <Link href="/account" onClick={onLeave}>
          <Avatar name={nameOf(me)} />
          <span>
            {nameOf(me)}
            <small>{me.role}</small>
          </span>
        </Link>
        <Button
          variant="quiet"
          icon={LogOut}
          aria-label="Sign out"
          title="Sign out"
          onClick={() => signOut().catch(toastProblem)}
        />
      </div>
    </nav>
  );
}
