import { ServiceName } from '@toolgate/contracts/primitives';
import { applyPart } from '@toolgate/contracts/config';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  collections: ['attempts', 'first_answers', 'idempotency_keys', 'oauth'],
  asks: ServiceName.options.map((service) => ({ service, name: '>' })),
  neverAsks: Object.values(applyPart),
  feeds: ['policy'],
  cancelsCalls: true,
  followsCalls: true,
};
