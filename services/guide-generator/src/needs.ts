import { listWaitingCalls } from '@toolgate/contracts/approval';
import { assessAgent, vetExamples } from '@toolgate/contracts/policy';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  asks: [assessAgent, listWaitingCalls, vetExamples],
  feeds: ['approval'],
};
