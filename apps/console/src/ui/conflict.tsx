import { stringifyExact } from '@toolgate/contracts/json';
import type { ReactNode } from 'react';
import type { Edit } from '../api/edits';
import { Button } from './button';
import { Notice } from './states';
import { Untrusted, UntrustedBlock } from './untrusted';

/** Stops a save that would undo somebody else's. */
export class Conflict extends Error {
  constructor(
    readonly theirs: Edit[],
    readonly discardDraft: () => void,
  ) {
    super('Somebody else changed this while you were editing. Nothing was saved.');
  }
}

const LONGEST_LINE = 80;

function labelOf(path: string[]): string {
  const words = path.join(', ').replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function wordsFor(value: unknown): string {
  if (value === null) return 'not set';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string') return value;
  const isNames = Array.isArray(value) && value.every((item) => typeof item === 'string');
  return isNames ? value.join(', ') || 'none' : stringifyExact(value, 2);
}

function TheirEdit({ path, value }: Edit): ReactNode {
  const [label, text] = [labelOf(path), wordsFor(value)];
  const isLong = text.length > LONGEST_LINE || text.includes('\n');
  return (
    <div>
      {label} is now:{' '}
      {isLong ? <UntrustedBlock label="Their version" text={text} /> : <Untrusted text={text} />}
    </div>
  );
}

export function ConflictNotice(props: { conflict: Conflict; onDiscard(): void }): ReactNode {
  const { conflict, onDiscard } = props;
  return (
    <Notice tone="red" title={conflict.message}>
      <div className="stack tight">
        {conflict.theirs.map((edit) => (
          <TheirEdit key={edit.path.join(' ')} {...edit} />
        ))}
        <p>What you typed is still here. Save again to put it in place of theirs.</p>
        <div className="row">
          <Button small onClick={onDiscard}>
            Discard my changes
          </Button>
        </div>
      </div>
    </Notice>
  );
}
