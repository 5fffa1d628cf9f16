import { stringifyExact } from '@toolgate/contracts/json';
import { escapeUnseen, splitAtUnseen } from '@toolgate/wording';
import type { ReactNode } from 'react';

/** Past this many, hidden characters are still spelled out, without an element for each. */
const MOST_HIGHLIGHTS = 200;

function highlighted(text: string): ReactNode {
  const parts = splitAtUnseen(text);
  if (parts.length > 2 * MOST_HIGHLIGHTS) return escapeUnseen(text);
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark key={index} className="hidden-character" title="A character that would not be seen">
        {escapeUnseen(part)}
      </mark>
    ),
  );
}

/** Text from an agent, a server or a person. Nothing in it can hide, or reorder what is around it. */
export function Untrusted({ text, code }: { text: string; code?: boolean }): ReactNode {
  return (
    <bdi dir="ltr" className={code ? 'untrusted mono' : 'untrusted'}>
      {highlighted(text)}
    </bdi>
  );
}

/** A line of such text in small print, as under a name in a table. Nothing if there is none. */
export function SmallPrint({ text, code }: { text?: string; code?: boolean }): ReactNode {
  if (!text) return null;
  return (
    <small>
      <Untrusted text={text} code={code} />
    </small>
  );
}

/** A block of such text, which scrolls when it is long. */
export function UntrustedBlock({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <pre className="code-block" role="group" aria-label={label} tabIndex={0}>
      {highlighted(text)}
    </pre>
  );
}

export function UntrustedJson({ label, value }: { label: string; value: unknown }): ReactNode {
  return <UntrustedBlock label={label} text={stringifyExact(value ?? null, 2)} />;
}
