import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';

interface Look {
  variant?: 'primary' | 'plain' | 'quiet' | 'danger';
  small?: boolean;
  icon?: LucideIcon;
}

const classOf = (variant = 'plain', small = false): string =>
  `button ${variant}${small ? ' small' : ''}`;

/**
 * While `busy` it ignores clicks and keeps the focus, which `disabled` would drop. One that can be
 * busy also ignores the second half of a double click, which may come after the first is done.
 */
export function Button({
  variant,
  small,
  icon: Icon,
  busy,
  children,
  onClick,
  ...rest
}: Look & { busy?: boolean } & ComponentProps<'button'>): ReactNode {
  return (
    <button
      type="button"
      className={classOf(variant, small)}
      aria-disabled={busy || undefined}
      onClick={(event) => {
        const isIgnored = busy || (busy !== undefined && event.detail > 1);
        if (isIgnored) event.preventDefault();
        else onClick?.(event);
      }}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

/** `to` is a screen of the console, and `href` any other address. */
export function LinkButton({
  variant,
  small,
  icon: Icon,
  to,
  children,
  ...rest
}: Look & { to?: string } & ComponentProps<'a'>): ReactNode {
  const link = (
    <a className={classOf(variant, small)} {...rest}>
      {Icon && <Icon />}
      {children}
    </a>
  );
  return to === undefined ? (
    link
  ) : (
    <Link href={to} asChild>
      {link}
    </Link>
  );
}
