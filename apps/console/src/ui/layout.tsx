import { ChevronLeft } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'wouter';
import { Untrusted } from './untrusted';

export function useTitle(title: string): void {
  useEffect(() => {
    const before = document.title;
    document.title = `${title} · Toolgate`;
    return () => void (document.title = before);
  }, [title]);
}

export function Page(props: {
  title: string;
  description?: ReactNode;
  /** Beside the title, such as a chip. */
  status?: ReactNode;
  actions?: ReactNode;
  back?: { to: string; label: string };
  narrow?: boolean;
  children: ReactNode;
}): ReactNode {
  const { title, description, status, actions, back, narrow, children } = props;
  useTitle(title);
  return (
    <div className={narrow ? 'page narrow' : 'page'}>
      <header className="page-header">
        {back && (
          <Link href={back.to} className="back">
            <ChevronLeft />
            {back.label}
          </Link>
        )}
        <div className="page-title">
          <div className="row">
            <h1>
              <Untrusted text={title} />
            </h1>
            {status}
          </div>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card(props: {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding around the content, for a table. */
  flush?: boolean;
  children?: ReactNode;
}): ReactNode {
  const { title, description, actions, flush, children } = props;
  return (
    <section className="card">
      {title && (
        <header className="row">
          <div>
            <h2>{title}</h2>
            {description && <p className="muted">{description}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      {children && <div className={flush ? 'card-flush' : 'card-body stack'}>{children}</div>}
    </section>
  );
}

/** Names and values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Stat(props: { label: string; value: ReactNode; hint?: ReactNode }): ReactNode {
  return (
    <div className="card stat">
      <span className="muted">{props.label}</span>
      <strong>{props.value}</strong>
      {props.hint && <span className="hint">{props.hint}</span>}
    </div>
  );
}

export function Disclosure(props: {
  summary: string;
  open?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <details className="disclosure" open={props.open}>
      <summary>{props.summary}</summary>
      <div className="stack tight">{props.children}</div>
    </details>
  );
}

/** The first letter of a name, as a picture of it. */
export function Avatar({ name }: { name: string }): ReactNode {
  return (
    <span className="avatar" aria-hidden>
      {/[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase()}
    </span>
  );
}
