import {
  CircleAlert,
  CircleCheck,
  Inbox,
  Info,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { problemOf } from '../api/client';
import type { Reading } from '../api/hooks';
import { Button } from './button';
import type { Tone } from './chip';
import { Untrusted } from './untrusted';

const ICONS = {
  neutral: Info,
  blue: Info,
  green: CircleCheck,
  amber: TriangleAlert,
  red: CircleAlert,
};

export function Notice(props: {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  /** From an agent, a server or a person, and so shown as `Untrusted`. */
  text?: string;
  children?: ReactNode;
}): ReactNode {
  const { tone = 'neutral', title, action, text, children } = props;
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === 'red' ? 'alert' : 'status'}>
      <Icon />
      <div>
        {title && <strong>{title}</strong>}
        {text !== undefined && <Untrusted text={text} />}
        {children}
      </div>
      {action}
    </div>
  );
}

export function ProblemNotice({
  error,
  action,
}: {
  error: unknown;
  action?: ReactNode;
}): ReactNode {
  const { why, next_step } = problemOf(error);
  return <Notice tone="red" title={<Untrusted text={why} />} action={action} text={next_step} />;
}

export function Empty(props: {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  const { icon: Icon = Inbox, title, action, children } = props;
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

/** Shows a reading once it is there. If a later reading fails, the last one stays, with the error. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Reading<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  const retry = (
    <Button small onClick={() => refetch()}>
      Try again
    </Button>
  );
  return (
    <>
      {error && <ProblemNotice error={error} action={retry} />}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
