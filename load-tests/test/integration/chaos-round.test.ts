import { resolve } from 'node:path';
import { temporaryDirectory } from '@toolgate/testing';
import { check } from '../../chaos/checker';
import { runChaos } from '../../chaos/run';
import { SABOTAGE } from './sabotage';
import { sabotagedBuild } from './sabotaged-build';

const ROUND_TIMEOUT_MS = 400_000;
const round = (options) =>
  runChaos({ seed: 1, rate: 10, minutes: 3, folder: temporaryDirectory(), ...options });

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

test(
  'a build that lacks its safeguards is caught at each',
  async () => {
    const { history } = await round({
      build: await sabotagedBuild(),
      replicas: 1,
      only: /redeliver|freeze connector/,
      seed: 2, // Its first wave is a long one.
      faults: 2,
      atOnce: 2,
    });
    expect(check(history).map(({ rule }) => rule)).toEqual(
      expect.arrayContaining(SABOTAGE.flatMap(({ breaks }) => breaks)),
    );
  },
  ROUND_TIMEOUT_MS,
);
