import type { IncomingHttpHeaders } from 'node:http';
import { versionIn } from '@toolgate/contracts/api';
import { ToolgateError } from '@toolgate/contracts/errors';
import {
  isVersioned,
  type Preconditions,
  type PublicOperation,
} from '@toolgate/contracts/operation';

function versionsIn(header: string | undefined): string[] | undefined {
  return header?.split(',').map(versionIn);
}

/** What a request asks of its setting's version. Nothing, if its operation has no version. */
export function preconditionsOf(
  operation: PublicOperation,
  headers: IncomingHttpHeaders,
): Preconditions | undefined {
  const ifMatch = versionsIn(headers['if-match']);
  const ifNoneMatch = versionsIn(headers['if-none-match']);
  if (isVersioned(operation)) return { ifMatch, ifNoneMatch };
  if (ifMatch === undefined || operation.route.method === 'GET') return undefined;
  // Ignoring the header would let the caller believe that the version was checked.
  throw new ToolgateError('invalid_request', {
    why: 'This route does not write one setting, so it has no version for If-Match. Nothing was changed.',
    next_step: 'Leave the header out.',
  });
}
