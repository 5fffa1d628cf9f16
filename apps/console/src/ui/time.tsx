import { useEffect, useState, type ReactNode } from 'react';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

const FRESH_MS = 5000;
const RELATIVE = new Intl.RelativeTimeFormat('en');
const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const exactTime = (time: string): string => EXACT.format(new Date(time));

function relative(fromNowMs: number): string {
  const unit = UNITS.find(([, size]) => Math.abs(fromNowMs) >= size);
  if (unit) return RELATIVE.format(Math.round(fromNowMs / unit[1]), unit[0]);
  return fromNowMs > 5000 ? 'in under a minute' : 'just now';
}

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), FRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** Such as "5 minutes ago" or "in 2 days", with the exact time as its tooltip. */
export function RelativeTime({ time }: { time: string }): ReactNode {
  const now = useNow();
  return (
    <time dateTime={time} title={exactTime(time)}>
      {relative(Date.parse(time) - now)}
    </time>
  );
}
