import { findClaimedRuns, inspectPrice, readDirectoryPage } from '@toolgate/contracts/billing';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  collections: [
    ...['accounts', 'entries', 'reservations', 'tallies'],
    ...['directories', 'offers', 'results'],
  ],
  asks: [findClaimedRuns, inspectPrice, readDirectoryPage],
  feeds: ['shared', 'approval'],
  takes: ['billing'],
};
