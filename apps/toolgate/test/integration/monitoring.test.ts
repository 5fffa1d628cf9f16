import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ServiceName } from '@toolgate/contracts/primitives';
import { temporaryDirectory } from '@toolgate/testing';
import { parse, stringify } from 'yaml';
import { CHECKOUT, tool } from './deployed';

const read = (path: string) => readFileSync(join(CHECKOUT, path), 'utf8');
const [{ rules }] = parse(read('deploy/monitoring/alerts.yml')).groups;

test('promtool accepts the settings and the rules, and each alert fires when it should', async () => {
  await tool('promtool', ['check', 'config', 'deploy/monitoring/prometheus.yml']);
  const outcome = await tool('promtool', ['test', 'rules', 'deploy/monitoring/alerts.test.yml']);
  expect(outcome).toContain('SUCCESS');
}, 300_000);

test('each query of the dashboard is valid', async () => {
  const queries = JSON.parse(read('deploy/monitoring/dashboard.json')).panels.map((panel) => ({
    record: `panel_${panel.id}`,
    expr: panel.targets[0].expr.replace('$__rate_interval', '1m'),
  }));
  const file = join(temporaryDirectory(), 'rules.yml');
  writeFileSync(file, stringify({ groups: [{ name: 'panels', rules: queries }] }));
  expect(await tool('promtool', ['check', 'rules', file])).toContain(`${queries.length} rules`);
});

test('each alert has a test and an entry in the runbook', () => {
  const alerts = rules.map(({ alert }) => alert);
  expect(read('docs/runbook.md').match(/(?<=^## )Toolgate\w+/gm)).toEqual(alerts);
  const tested = read('deploy/monitoring/alerts.test.yml').match(/(?<=alertname: )\w+/g);
  expect([...new Set(tested)]).toEqual(alerts);
});

test('every service is scraped, and is missed if it is down', () => {
  const services = new Set(ServiceName.options);
  const [job] = parse(read('deploy/monitoring/prometheus.yml')).scrape_configs;
  expect(new Set(job.dns_sd_configs[0].names)).toEqual(services);
  expect(new Set(rules[0].expr.match(/(?<="component", ")[\w-]+/g))).toEqual(services);
});
