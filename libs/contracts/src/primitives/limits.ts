const MIB = 1024 * 1024;
export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const MAX_REQUEST_BYTES = 4 * MIB;
export const MAX_NESTING = 64;
export const MAX_WAIT_SECONDS = 25;

/** Policy refuses a request that it gets later than this, so that nothing runs by surprise. */
export const REQUEST_FRESH_MS = 5 * SECOND_MS;
export const APPROVED_DEADLINE_MS = 30 * MINUTE_MS;

export const MAX_PERSONAL_CONNECTIONS = 5;

/** From this level, called Represent, an agent's changes without a risk run unattended. */
export const REPRESENT_LEVEL = 4;
