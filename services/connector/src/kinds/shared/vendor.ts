import { refusalIn, type Adapter } from '../../adapter';

/** It is official unless the configuration file has put another address in the vendor's place. */
export function describeVendor(
  host: string,
  otherUrl: string | undefined,
): ReturnType<Adapter<unknown>['describe']> {
  if (otherUrl !== undefined) return { worker_group: 'shared', host: new URL(otherUrl).host };
  return { worker_group: 'shared', host, badge: 'official' };
}

export function statusOf(error: unknown): number | undefined {
  return refusalIn(error).httpStatus;
}

/** For a check of a connection: a vendor that is over its rate limit is not down. */
export function unlessBusy(error: unknown): void {
  if (statusOf(error) !== 429) throw error;
}
