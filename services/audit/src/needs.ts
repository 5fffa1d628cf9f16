import { eraseCopiesIn } from '@toolgate/contracts/audit';
import { noteFlag } from '@toolgate/contracts/policy';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  collections: [
    ...['calls', 'call_pages', 'call_blocks', 'call_counts', 'daily_calls', 'bodies'],
    ...['log', 'log_heads', 'checkpoints', 'seen_notes'],
  ],
  asks: [noteFlag, eraseCopiesIn('approval'), eraseCopiesIn('billing'), eraseCopiesIn('trigger')],
  feeds: ['approval'],
  followsCalls: true,
  keepsStreams: true,
};
