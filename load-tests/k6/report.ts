import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { table, whole } from '../shared/figures';
import type { Outcome } from './run-scenario';
import { svgOf, type Plot } from './plot';
import { peak, type MetricsSample } from './server-metrics';

const ms = (value: number): string => (value > 0 ? value.toFixed(1) : '');

function stagesTable(outcomes: Outcome[]): string {
  const rows = outcomes.flatMap(({ name, stages, maxRate }) =>
    stages.map(({ stage, p50Ms, p99Ms, turnedAway, turningAwayP99Ms }) => [
      stages.length > 1 ? `${name}: ${stage.name}` : name,
      whole(stage.rate),
      ms(p50Ms),
      ms(p99Ms),
      String(stage.p99Ms ?? ''),
      turnedAway > 0 ? `${whole(turnedAway)}, p99 ${ms(turningAwayP99Ms)} ms` : '',
      maxRate === undefined ? '' : whole(maxRate),
    ]),
  );
  const heading = [
    'Scenario',
    'A second',
    'p50 ms',
    'p99 ms',
    'Target',
    'Turned away',
    'Holds up to',
  ];
  return table([heading, ...rows]);
}

function verdictsTable(outcomes: Outcome[]): string {
  const rows = outcomes.map(({ name, counts, samples, faults, misses }) => {
    const peakOf = (figure: keyof MetricsSample, digits: number): string =>
      samples.length > 0 ? peak(samples, figure).toFixed(digits) : 'not watched';
    const flaws = [...faults.map((it) => `WRONG: ${it}`), ...misses.map((it) => `missed: ${it}`)];
    return [
      name,
      [counts.acknowledged, counts.recorded].map(whole).join(' / '),
      [counts.ran, counts.seen, counts.succeeded].map(whole).join(' / '),
      peakOf('megabytes', 0),
      peakOf('streamMegabytes', 0),
      peakOf('lagSeconds', 2),
      flaws.join('; ') || 'passed',
    ];
  });
  const counted = ['Acknowledged / on record', 'Ran / upstream saw / on record'];
  return table([['Scenario', ...counted, 'Peak MB', 'Stream MB', 'Lag s', 'Verdict'], ...rows]);
}

function latencyPlot({ name, curve }: Outcome): Plot {
  const line = (label: string, figure: 'p50Ms' | 'p99Ms'): Plot['lines'][number] => ({
    label,
    points: curve.map((result) => [result.stage.rate, result[figure]]),
  });
  return {
    title: `${name}: latency in ms`,
    xLabel: 'arrivals a second',
    lines: [line('p99', 'p99Ms'), line('p50', 'p50Ms')],
    target: curve[0]?.stage.p99Ms,
  };
}

function samplePlots({ name, samples }: Outcome): Plot[] {
  const plot = (title: string, figure: keyof MetricsSample): Plot => ({
    title: `${name}: ${title}`,
    xLabel: 'seconds',
    lines: [{ label: '', points: samples.map((sample) => [sample.second, sample[figure]]) }],
  });
  return [
    plot('resident memory in MB', 'megabytes'),
    plot('streams in MB', 'streamMegabytes'),
    plot('lag of the record in s', 'lagSeconds'),
  ];
}

/** Writes `report.md` and its pictures, and gives the tables. */
export async function writeReport(folder: string, outcomes: Outcome[]): Promise<string> {
  const pictures = Object.entries({
    latency: outcomes.filter(({ curve }) => curve.length > 1).map(latencyPlot),
    soak: outcomes
      .filter(({ name, samples }) => name === 'soak' && samples.length > 0)
      .flatMap(samplePlots),
  }).filter(([, plots]) => plots.length > 0);

  await mkdir(folder, { recursive: true });
  for (const [name, plots] of pictures) await writeFile(join(folder, `${name}.svg`), svgOf(plots));
  const tables = `${stagesTable(outcomes)}\n\n${verdictsTable(outcomes)}`;
  const links = pictures.map(([name]) => `![Plots of ${name}](${name}.svg)`);
  await writeFile(join(folder, 'report.md'), `${['# Load test', tables, ...links].join('\n\n')}\n`);
  return tables;
}
