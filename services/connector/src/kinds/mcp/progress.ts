import { z } from 'zod';
import type { Channel } from './channel';
import type { Scrub } from './scrub';

/** Some servers send a numeric token back as a string, and a fraction may come as exact digits. */
const Figure = z.coerce.number();

const Report = z.object({
  progressToken: Figure,
  progress: Figure,
  total: Figure.nullish().catch(undefined),
  message: z.string().optional().catch(undefined),
});

/** Hands a server's report to the call that asked for it, whose token is its request's id. */
export function reportProgress(params: unknown, channel: Channel, scrub: Scrub): void {
  const { data } = Report.safeParse(params);
  if (data === undefined) return;
  const { progressToken, progress, total, message } = data;
  channel.awaiting(progressToken)?.draft.call?.onProgress?.({
    progress,
    total: total ?? undefined,
    message: message && scrub(message),
  });
}
