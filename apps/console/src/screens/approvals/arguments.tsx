import type { Amount } from '@toolgate/contracts/calls';
import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { ReactNode } from 'react';
import { Untrusted } from '../../ui';

/** Every argument, whole. Text is shown as it will be sent, and anything else as JSON. */
export function Arguments({ label, values }: { label: string; values?: JsonObject }): ReactNode {
  if (!values) return <p className="muted">The arguments are no longer kept.</p>;
  const entries = Object.entries(values);
  if (entries.length === 0) return <p className="muted">The call has no arguments.</p>;
  return (
    <div className="arguments" role="group" aria-label={label} tabIndex={0}>
      <dl className="facts">
        {entries.map(([name, value]) => (
          <div key={name}>
            <dt>
              <Untrusted text={name} />
            </dt>
            <dd>
              {typeof value === 'string' ? (
                <Untrusted text={value} />
              ) : (
                <Untrusted code text={stringifyExact(value, 2)} />
              )}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function AmountText({ amount }: { amount: Amount }): ReactNode {
  return (
    <strong className={amount.known ? 'amount' : undefined}>
      <Untrusted text={amount.text} />
    </strong>
  );
}
