import type { ReadModels } from '@toolgate/bus';
import { CONNECTIONS, isVisibleTo } from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import type { Operation } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';

const ONE_CONNECTION = '/v1/connections/{id}';

/**
 * Holds every route beneath a connection to the rules of personal connections, whichever service
 * serves it. To whoever may not see one, it answers as for a connection that does not exist.
 */
export function guardConnection(
  models: ReadModels,
  { route }: Operation,
  input: unknown,
  caller: Caller,
): void {
  if (caller.role === undefined || !route?.path.startsWith(ONE_CONNECTION)) return;
  const { id } = input as { id: string };
  const stored = models.get(CONNECTIONS, caller.workspace, id);
  const connection = stored && isVisibleTo(stored, caller) ? stored : undefined;

  if (connection?.personal_to === undefined) {
    if (!route.access.includes(caller.role)) {
      const why = `Only ${route.access.map((role) => `an ${role}`).join(' or ')} may do that.`;
      throw new ToolgateError('forbidden', { why });
    }
    found(connection, `connection "${id}"`);
  } else if (connection.personal_to === caller.id) {
    if (route.personal !== undefined || route.access.includes('member')) return;
    throw new ToolgateError('forbidden', {
      why: 'That cannot be done with a personal connection.',
    });
  } else if (route.personal !== 'admins_too') {
    throw new ToolgateError('forbidden', {
      why: 'This is somebody’s personal connection. You can remove it, and nothing else.',
      next_step: 'Ask its person.',
    });
  }
}
