import type { Replay } from '@toolgate/contracts/policy';

/** A sentence for each reason why calls could not be judged. */
export function describeUnjudged({ unjudged, private: hidden }: Replay): string[] {
  const reasons: [number, string][] = [
    [unjudged - hidden, 'their arguments are not kept'],
    [hidden, 'they were made for other people, whose arguments you may not see'],
  ];
  return reasons
    .filter(([calls]) => calls > 0)
    .map(([calls, why]) => `${calls.toLocaleString('en-US')} could not be judged, since ${why}.`);
}
