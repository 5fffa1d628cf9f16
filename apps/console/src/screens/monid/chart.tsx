import { formatMicros } from '@toolgate/wording';
import type { ReactNode } from 'react';

export interface Bar {
  name: string;
  calls: number;
  spent_micros: number;
}

const MOST_BARS = 6;
const ROW = 40;

function withRestSummed(bars: Bar[]): Bar[] {
  if (bars.length <= MOST_BARS) return bars;
  const rest = bars.slice(MOST_BARS - 1);
  const sum = (field: 'calls' | 'spent_micros'): number =>
    rest.reduce((total, bar) => total + bar[field], 0);
  return [
    ...bars.slice(0, MOST_BARS - 1),
    { name: `${rest.length} others`, calls: sum('calls'), spent_micros: sum('spent_micros') },
  ];
}

const figuresOf = ({ calls, spent_micros }: Bar): string =>
  `${formatMicros(spent_micros)} · ${calls.toLocaleString()} ${calls === 1 ? 'call' : 'calls'}`;

/** Each bar is its share of the total. `bars` come largest first, and their names are ids. */
export function SpendChart({ title, bars }: { title: string; bars: Bar[] }): ReactNode {
  const shown = withRestSummed(bars);
  const total = shown.reduce((sum, { spent_micros }) => sum + spent_micros, 0) || 1;
  return (
    <figure className="stack tight">
      <figcaption className="muted">{title}</figcaption>
      <svg
        className="chart"
        role="img"
        width="100%"
        height={shown.length * ROW}
        aria-label={shown.map((bar) => `${bar.name}: ${figuresOf(bar)}`).join('; ')}
      >
        {shown.map((bar, index) => (
          <g key={bar.name} transform={`translate(0 ${index * ROW})`}>
            <svg width="52%" height={ROW}>
              <text y={14}>{bar.name}</text>
            </svg>
            <text x="100%" y={14} textAnchor="end" className="figures">
              {figuresOf(bar)}
            </text>
            <rect y={21} width="100%" height={8} rx={4} />
            <rect
              y={21}
              width={`${(100 * bar.spent_micros) / total}%`}
              height={8}
              rx={4}
              className="bar"
            />
          </g>
        ))}
      </svg>
    </figure>
  );
}
