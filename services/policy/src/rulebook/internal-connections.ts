import type { Connection } from '@toolgate/contracts/connector';
import type { RateLimits } from '@toolgate/contracts/primitives';
import { perRecord } from '@toolgate/service';

const DEFAULT_RATE_LIMITS = { per_minute: 30, per_day: 2000 };
const INSIDE_RATE_LIMITS = { per_minute: 600, per_day: 100_000 };

// Every tool of a connection gets the same object.
const overDefault = perRecord((set: RateLimits) => ({ ...DEFAULT_RATE_LIMITS, ...set }));
const overInside = perRecord((set: RateLimits) => ({ ...INSIDE_RATE_LIMITS, ...set }));

/** Its calls only read, and never leave Toolgate: its tools start on, and take personal data. */
export function staysInside(connection: Connection | undefined): boolean {
  return connection?.kind === 'knowledge_base';
}

export function limitsOf(connection: Connection | undefined, set: RateLimits): RateLimits {
  return staysInside(connection) ? overInside(set) : overDefault(set);
}
