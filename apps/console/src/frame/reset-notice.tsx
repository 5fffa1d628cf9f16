import { useState, type ReactNode } from 'react';
import { useApi } from '../api/hooks';
import { Button } from '../ui/button';
import { Notice } from '../ui/states';
import { exactTime } from '../ui/time';

const SEEN = 'toolgate.reset-seen';

/** Dismissed per browser, so that whoever used the reset link cannot hide it from the person. */
export function ResetNotice(): ReactNode {
  const reset = useApi('people.me', {}).data?.last_reset;
  const [seen, setSeen] = useState(() => localStorage.getItem(SEEN));
  if (reset === undefined || reset.at === seen) return null;

  const putAway = (): void => {
    localStorage.setItem(SEEN, reset.at);
    setSeen(reset.at);
  };
  return (
    <Notice
      tone="amber"
      title={`Your access was reset on ${exactTime(reset.at)}`}
      action={
        <Button small onClick={putAway}>
          Got it
        </Button>
      }
    >
      {reset.notice}
    </Notice>
  );
}
