import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ServiceName } from '@toolgate/contracts/primitives';
import { NEEDS } from '../../src/provision/needs';
import { filesUnder } from './command';
import { CHECKOUT } from './deployed';

const entries = readdirSync(join(CHECKOUT, 'libs/contracts/src'));
const contracts = Object.assign(
  {},
  ...(await Promise.all(entries.map((entry) => import(`@toolgate/contracts/${entry}`)))),
);

const sourceOf = (service: string) =>
  filesUnder(join(CHECKOUT, 'services', service, 'src'))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');

const isOperation = (value) => value?.service !== undefined && value.input !== undefined;

/** An export, or those of its members that the source uses. */
function usedOf(name: string, source: string) {
  const value = contracts[name];
  if (isOperation(value) || value === undefined) return [value];
  const isUsedWhole = [`values(${name})`, `${name}[`, `= ${name};`].some((use) =>
    source.includes(use),
  );
  return Object.entries(value)
    .filter(([member]) => isUsedWhole || source.includes(`${name}.${member}`))
    .map(([, each]) => each);
}

describe.each(ServiceName.options)('provision/needs.ts gives %s', (service) => {
  const source = sourceOf(service);
  const { collections, asks = [] } = NEEDS[service];

  test('exactly the collections that it opens', () => {
    const opened = source.match(/(?<=\.(?:collection|bulkCollection)(?:<\w+>)?\(\s*')\w+/g);
    expect(new Set(collections)).toEqual(new Set(opened));
  });

  test('every operation of another service that it names', () => {
    const imported = [...source.matchAll(/import \{([^}]*)\} from '@toolgate\/contracts\//g)]
      .flatMap(([, names]) => names.split(',').flatMap((name) => usedOf(name.trim(), source)))
      .filter(isOperation);
    const missing = imported
      .filter((wanted) => wanted.service !== service)
      .filter(
        (wanted) =>
          !asks.some(
            (ask) => ask.service === wanted.service && [wanted.name, '>'].includes(ask.name),
          ),
      );
    expect([...new Set(missing.map(({ name }) => name))]).toEqual([]);
  });
});

test('audit may ask each service that erases its copies of a call', () => {
  const keepers = ServiceName.options.filter((service) =>
    sourceOf('audit').includes(`eraseCopiesIn('${service}')`),
  );
  const allowed = NEEDS.audit.asks?.filter(({ name }) => name === 'erase-copies');
  expect(allowed?.map(({ service }) => service)).toEqual(keepers);
});
