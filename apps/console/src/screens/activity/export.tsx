import { targetOf } from '@toolgate/client';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { BASE_URL } from '../../api/client';
import { LinkButton } from '../../ui';

/** Plain links, so that the browser streams a file of any size to disk. */
export function ExportButtons({
  of,
  filter,
}: {
  of: 'activity' | 'audit';
  filter: Record<string, string | undefined>;
}): ReactNode {
  return (['csv', 'jsonl'] as const).map((format) => (
    <LinkButton
      key={format}
      icon={Download}
      href={BASE_URL + targetOf(`${of}.export.${format}`, filter)}
      download
    >
      Export {format.toUpperCase()}
    </LinkButton>
  ));
}
