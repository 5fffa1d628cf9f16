import { Check, Copy } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Button } from './button';
import { Notice } from './states';
import { toast } from './toast';

const CONFIRMATION_MS = 2000;

/** A value to copy: one line, or a block if it has several. */
export function CopyField({ label, value }: { label: string; value: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const text = useRef<HTMLElement>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(value);
      setCopied(true);
      setTimeout(() => setCopied(false), CONFIRMATION_MS);
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection()?.selectAllChildren(text.current as HTMLElement);
      toast('It is selected. Copy it with your keyboard.');
    }
  }

  return (
    <div className="copy-field" role="group" aria-label={label}>
      <code ref={text}>{value}</code>
      <Button small icon={isCopied ? Check : Copy} onClick={copy}>
        <span aria-live="polite">{isCopied ? 'Copied' : 'Copy'}</span>
      </Button>
    </div>
  );
}

export function ShownOnce({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div className="stack tight">
      <Notice tone="amber">Copy it now. Toolgate cannot show it again.</Notice>
      <CopyField label={label} value={value} />
    </div>
  );
}
