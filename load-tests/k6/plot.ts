export interface Line {
  label: string;
  points: [x: number, y: number][];
}

export interface Plot {
  title: string;
  xLabel: string;
  lines: Line[];
  /** Drawn as a dashed level. The plot ends at five times this, and higher points sit on its edge. */
  target?: number;
}

const [WIDTH, HEIGHT] = [420, 250];
const [LEFT, RIGHT, TOP, BOTTOM] = [50, 395, 40, 205];
const COLOURS = ['#0b5cad', '#b8500f'];
const STEPS = 5;
const MOST_POINTS = 120;
const COLUMNS = 2;

/** The least 1, 2 or 5 times a power of ten that is no less than the value. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 2, 5].find((factor) => factor * unit >= value) ?? 10);
}

/** Keeps the highest of each run of points, so that thinning hides no peak. */
function thinned(points: Line['points']): Line['points'] {
  const run = Math.ceil(points.length / MOST_POINTS);
  return Array.from({ length: Math.ceil(points.length / run) }, (_, index) =>
    points
      .slice(index * run, (index + 1) * run)
      .reduce((top, next) => (next[1] > top[1] ? next : top)),
  );
}

const text = (x: number, y: number, words: string | number, more = ''): string =>
  `<text x="${x}" y="${y}" ${more}>${words}</text>`;

function draw({ title, xLabel, lines, target }: Plot): string {
  const all = lines.flatMap(({ points }) => points);
  const highest = Math.max(target ?? 0, ...all.map(([, y]) => y));
  const xStep = roundUp(Math.max(...all.map(([x]) => x)) / STEPS);
  const yStep = roundUp(Math.min(highest, 5 * (target ?? Infinity)) / STEPS);
  const xOf = (x: number): number => Math.round(LEFT + ((RIGHT - LEFT) * x) / xStep / STEPS);
  const yOf = (y: number): number =>
    Math.round(BOTTOM - (BOTTOM - TOP) * Math.min(1, y / yStep / STEPS));
  const level = (y: number, style: string): string =>
    `<path d="M${LEFT} ${yOf(y)}H${RIGHT}" ${style}/>`;
  const tick = (value: number): number => Number(value.toPrecision(3));

  const grid = Array.from({ length: STEPS + 1 }, (_, step) => [
    level(step * yStep, 'stroke="#ddd"'),
    text(LEFT - 6, yOf(step * yStep) + 4, tick(step * yStep), 'text-anchor="end"'),
    text(xOf(step * xStep), BOTTOM + 16, tick(step * xStep), 'text-anchor="middle"'),
  ]);
  const curves = lines.map(({ label, points }, index) => {
    const path = thinned(points).map(([x, y]) => `${xOf(x)},${yOf(y)}`);
    const dots = path.length < 20 ? path.map((point) => `M${point}h0`).join('') : '';
    const pen = `fill="none" stroke="${COLOURS[index]}" stroke-linecap="round"`;
    return [
      `<polyline points="${path.join(' ')}" ${pen} stroke-width="2"/>`,
      `<path d="${dots}" ${pen} stroke-width="6"/>`,
      text(RIGHT - 50 * index, TOP - 14, label, `text-anchor="end" fill="${COLOURS[index]}"`),
    ];
  });
  return [
    text(LEFT, TOP - 14, title, 'font-weight="bold"'),
    text((LEFT + RIGHT) / 2, BOTTOM + 34, xLabel, 'text-anchor="middle"'),
    ...grid.flat(),
    target ? level(target, 'stroke="#555" stroke-dasharray="4"') : '',
    ...curves.flat(),
  ].join('');
}

/** One picture that needs nothing else. Titles and labels must be plain words. */
export function svgOf(plots: Plot[]): string {
  const [width, height] = [WIDTH * COLUMNS, HEIGHT * Math.ceil(plots.length / COLUMNS)];
  const panels = plots.map((plot, index) => {
    const [x, y] = [WIDTH * (index % COLUMNS), HEIGHT * Math.floor(index / COLUMNS)];
    return `<g transform="translate(${x} ${y})">${draw(plot)}</g>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...panels,
    '</svg>\n',
  ].join('\n');
}
