import type { Connection } from '@toolgate/contracts/connector';
import type { AppView, NextAction } from '@toolgate/contracts/policy';
import type { Role } from '@toolgate/contracts/primitives';

/** What bears on an app's state for one person. */
export interface AppFacts {
  connection?: Pick<Connection, 'status' | 'sign_in' | 'paused_until'>;
  /** On their own personal connection, anybody is an owner. */
  role: Role;
  locked?: string;
  isInScope: boolean;
  /** The sign-in that this person's calls would use, if the connection has sign-ins. */
  signIn?: 'linked' | 'missing' | 'expired';
  lacksConsent: boolean;
  tools: { reads: number; changes: number; held: number };
}

type Progress = Pick<AppView, 'state' | 'next_action'>;

const next = (action: NextAction['action'], text: string): NextAction => ({ action, text });

function order(action: NextAction['action'], task: string): NextAction {
  return next(action, `${task.charAt(0).toUpperCase()}${task.slice(1)}.`);
}

function byAdmin({ role }: AppFacts, action: NextAction['action'], task: string): NextAction {
  return role === 'member'
    ? next('ask_admin', `Ask an owner or admin to ${task}.`)
    : order(action, task);
}

function byOwner({ role }: AppFacts, action: NextAction['action'], task: string): NextAction {
  return role === 'owner' ? order(action, task) : next('ask_owner', `Ask an owner to ${task}.`);
}

const CONSENT: Record<Role, NextAction> = {
  owner: next('allow_personal_data', 'Allow personal data, without which it is of little use.'),
  admin: next('request_consent', 'Request an owner’s consent to send it personal data.'),
  member: next('ask_owner', 'Ask an owner to allow personal data for it.'),
};

function signInStep(facts: AppFacts): Progress {
  const hasExpired = facts.signIn === 'expired';
  const again = hasExpired ? ' again' : '';
  return {
    state: hasExpired ? 'failed' : 'setup_required',
    next_action:
      facts.connection?.sign_in === 'each_member'
        ? next('link_account', `Link your account${again}.`)
        : byOwner(facts, 'sign_in', `sign in${again}`),
  };
}

function obstacleIn(facts: AppFacts, now: number): Progress | undefined {
  const { connection, locked, signIn } = facts;
  const stop = (state: Progress['state'], next_action: NextAction): Progress => ({
    state,
    next_action,
  });
  if (locked !== undefined) return stop('not_enabled', next('upgrade', locked));
  if (!connection) return stop('not_enabled', byAdmin(facts, 'connect', 'connect it'));
  if (!facts.isInScope) return stop('not_enabled', next('ask_admin', 'Ask to be given access.'));
  if (signIn === 'missing' || signIn === 'expired') return signInStep(facts);
  if (connection.status === 'failed') {
    return stop('failed', byAdmin(facts, 'reconnect', 'check its set-up and connect again'));
  }
  if (connection.paused_until !== undefined && Date.parse(connection.paused_until) > now) {
    return stop('failed', byAdmin(facts, 'resume', 'end its pause'));
  }
  if (connection.status !== 'ready') {
    return stop('setup_required', next('wait', 'It is connecting.'));
  }
  if (facts.lacksConsent) return stop('setup_required', CONSENT[facts.role]);
  return undefined;
}

/** An app's state, and the one thing that this person should do next. */
export function progressOf(facts: AppFacts, now: number): Progress {
  const obstacle = obstacleIn(facts, now);
  if (obstacle) return obstacle;
  const { reads, changes, held } = facts.tools;
  const reviewing = held > 0 ? byOwner(facts, 'review_tools', 'review its held tools') : undefined;
  if (reads + changes > 0) {
    return { state: changes > 0 ? 'read_write' : 'read_only', next_action: reviewing };
  }
  const ticking = byAdmin(facts, 'tick_tools', 'tick the tools that agents may use');
  return { state: 'setup_required', next_action: reviewing ?? ticking };
}
