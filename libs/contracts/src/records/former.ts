import { z } from 'zod';
import { recordKind } from './kind';

/** When an id was last given up. Whoever or whatever takes it later has no part in what came before. */
const Former = z.strictObject({ at: z.number() });

const owner = 'workspace';

export const FORMER_PEOPLE = recordKind({ name: 'former_person', owner, schema: Former });
export const FORMER_AGENTS = recordKind({ name: 'former_agent', owner, schema: Former });
export const FORMER_CONNECTIONS = recordKind({
  name: 'former_connection',
  owner: 'connector',
  schema: Former,
});
