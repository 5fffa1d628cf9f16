import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { temporaryDirectory } from '@toolgate/testing';
import { check } from '../../chaos/checker';
import { runChaos } from '../../chaos/run';

const ROUND_TIMEOUT_MS = 400_000;
const round = (options) =>
  runChaos({ seed: 1, rate: 10, minutes: 3, folder: temporaryDirectory(), ...options });

/** A copy of the build, with one piece of its code replaced for each pair. */
function brokenBuild(patches: [string, string][]) {
  const root = temporaryDirectory();
  const build = join(root, 'dist');
  cpSync('dist', build, { recursive: true });
  cpSync('package.json', join(root, 'package.json'));
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  const scripts = readdirSync(build, { recursive: true })
    .filter((name) => name.endsWith('.js'))
    .map((name) => join(build, name));
  for (const [sound, broken] of patches) {
    const holders = scripts.filter((path) => readFileSync(path, 'utf8').includes(sound));
    if (holders.length === 0) throw new Error(`The build no longer holds: ${sound}`);
    for (const path of holders) {
      writeFileSync(path, readFileSync(path, 'utf8').replace(sound, broken));
    }
  }
  return build;
}

test(
  'every promise holds while the call path and both servers are killed',
  async () => {
    const { waves, failure, history } = await round({
      build: resolve('dist'),
      replicas: 1,
      only: /kill (gateway|policy|connector|approval|billing|audit|nats|mongodb)|freeze nats|drop|redeliver/,
      faults: 12,
      atOnce: 6,
    });
    expect(failure).toBeUndefined();
    expect(waves.flatMap(({ faults }) => faults)).toHaveLength(12);
    expect(check(history)).toEqual([]);
    const served = history.intents.filter(({ told }) => told.some(({ result }) => result));
    expect(new Set(served.map(({ door }) => door))).toEqual(new Set(['rest', 'mcp', 'bus']));
  },
  ROUND_TIMEOUT_MS,
);

// For each rule, a piece of the product that upholds it, and what takes its place.
const SABOTAGE = {
  'a change was sent twice': ['.token === claim.token', '.token !== undefined'],
  'an unapproved call was sent': ['agent.level < REPRESENT_LEVEL', 'agent.id === "aide"'],
  'a call was sent after its deadline': ['sentAt >= job.deadline', 'false'],
  'a call was shown to an outsider': ['stored?.agent === caller.id', 'true'],
  'a person’s arguments were shown to another': ['if (!isViewer) return', 'if (false) return'],
  'a result was not labelled with its service': ['...own, line(label)', '...own'],
  'a tool posed as Toolgate': ['!RESERVED_META_KEY.test(key)', 'true'],
};

// The connector also looks at the deadline while it waits for a call to be checked again.
const SECOND_DEADLINE_CHECK = ['Date.now() >= job.deadline ||', 'false ||'];

test(
  'a build that lacks its safeguards is caught at each',
  async () => {
    const { history } = await round({
      build: brokenBuild([...Object.values(SABOTAGE), SECOND_DEADLINE_CHECK]),
      replicas: 1,
      only: /redeliver|freeze connector/,
      seed: 2, // Its first wave is a long one.
      faults: 2,
      atOnce: 2,
    });
    expect(check(history).map(({ rule }) => rule)).toEqual(
      expect.arrayContaining(Object.keys(SABOTAGE)),
    );
  },
  ROUND_TIMEOUT_MS,
);
