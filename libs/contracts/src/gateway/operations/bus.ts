import { z } from 'zod';
import { BUS_REQUESTS, type BusRequestName } from '../../api/wire';
import { ById, Time } from '../../primitives/names';
import { ANY_AGENT, ANY_PERSON, operationsOf } from '../../operation/operation';

const operation = operationsOf('gateway');
const LONGEST_LIFETIME_SECONDS = 900;

const requestSubjects = Object.fromEntries(
  Object.entries(BUS_REQUESTS).map(([key, name]) => [
    key,
    z.string().describe(`For requests that work like \`${name}\`.`),
  ]),
) as Record<BusRequestName, z.ZodString>;

const BusCredentials = z
  .object({
    servers: z.array(z.string()),
    websocket_url: z.string().optional().describe('NATS over WebSocket, for browsers.'),
    creds: z.string().describe('The text of a NATS credentials file.'),
    inbox_prefix: z.string().describe('Replies go only to subjects under this.'),
    subjects: z.object({
      ...requestSubjects,
      subscribe: z.string().describe('A request here starts a feed on its reply subject.'),
      approvals: z.string().describe('Carries a person’s queue.'),
      events: z.string().describe('Carries an agent’s late results and outside events.'),
    }),
    expires_at: Time,
  })
  .meta({ id: 'BusCredentials' });
export type BusCredentials = z.infer<typeof BusCredentials>;

export const createBusCredentials = operation({
  name: 'bus.credentials',
  summary: 'Trade this key or token for short-lived NATS credentials',
  route: { method: 'POST', path: '/v1/bus/credentials', access: [...ANY_PERSON, ...ANY_AGENT] },
  input: z.strictObject({
    lifetime_seconds: z
      .int()
      .min(2)
      .max(LONGEST_LIFETIME_SECONDS)
      .default(LONGEST_LIFETIME_SECONDS),
    feed: z.boolean().default(true).describe('Serve `subjects.approvals` or `subjects.events`.'),
  }),
  output: BusCredentials,
});

export const confirmEvent = operation({
  name: 'events.confirm',
  summary: 'Confirm that an outside event has arrived, on a feed opened with `events=confirm`',
  route: { method: 'POST', path: '/v1/events/{id}/confirm', access: ANY_AGENT },
  input: ById,
});
