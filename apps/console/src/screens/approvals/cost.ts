import type { Cost } from '@toolgate/contracts/primitives';
import { formatMicros } from '@toolgate/wording';

export function describeCost({ quoted_micros, charged_micros }: Cost): string {
  if (charged_micros === undefined) return `At most ${formatMicros(quoted_micros)}`;
  return formatMicros(charged_micros);
}
