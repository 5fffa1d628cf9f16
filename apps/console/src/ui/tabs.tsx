import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';

/** A value kept in the address's query, so that a link or a reload keeps it. `''` when absent. */
export function useQueryValue(name: string): [string, (value: string) => void] {
  const [query, setQuery] = useSearchParams();
  function set(value: string): void {
    const next = new URLSearchParams(location.search);
    if (value === '') next.delete(name);
    else next.set(name, value);
    setQuery(next, { replace: true });
  }
  return [query.get(name) ?? '', set];
}

export interface Tab {
  id: string;
  label: ReactNode;
  content: ReactNode;
  hidden?: boolean;
}

/** The open tab is `?tab=` in the address. Only its content is rendered. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  const [wanted, open] = useQueryValue('tab');
  const shown = tabs.filter(({ hidden }) => !hidden);
  const current = shown.find(({ id }) => id === wanted) ?? shown[0];
  return (
    <Radix.Root className="tabs" value={current?.id} onValueChange={open}>
      <Radix.List aria-label={label}>
        {shown.map((tab) => (
          <Radix.Trigger key={tab.id} value={tab.id}>
            {tab.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {shown.map((tab) => (
        <Radix.Content key={tab.id} value={tab.id} className="stack">
          {tab.content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
