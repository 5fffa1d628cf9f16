import { z } from 'zod';
import { Time } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';

/** Somebody else gave a person a new way in, and so what was that person's alone has ended. */
export const Reset = z.strictObject({
  id: z.string(),
  at: Time,
  by: z.string().describe('A person’s id, or `operator`.'),
  cause: z.enum(['link', 'token', 'email', 'mail_server', 'removal']),
});
export type Reset = z.infer<typeof Reset>;

/** The last one of each person, by their id. */
export const RESETS = recordKind({ name: 'reset', owner: 'workspace', schema: Reset });
