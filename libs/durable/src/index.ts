// Backoff and chunks have entries of their own, which bring in nothing of MongoDB.
export { DatabaseClock } from './clock';
export { DueWork, type Lease } from './due-work';
export { isDuplicateKey } from './duplicate-key';
export { WriteWatch, type PollingJob } from './write-watch';
export { FixedWindows } from './windows/fixed';
export { AHEAD_FROM, SlidingWindows, type Limit, type SlidingWindow } from './windows/sliding';
