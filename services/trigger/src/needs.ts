import { withdrawCall } from '@toolgate/contracts/approval';
import { getActivity, readCall } from '@toolgate/contracts/audit';
import { handEventTo, placeStep } from '@toolgate/contracts/gateway';
import { foreseeTools } from '@toolgate/contracts/policy';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  collections: ['counts', 'events', 'runs'],
  asks: [foreseeTools, getActivity, handEventTo('*', '*'), placeStep, readCall, withdrawCall],
  cancelsCalls: true,
  feeds: ['approval'],
};
