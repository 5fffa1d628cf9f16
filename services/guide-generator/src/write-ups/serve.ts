import {
  discardWriteUp,
  draftWriteUp,
  getWriteUp,
  listWriteUps,
  sendWriteUp,
  type WriteUp,
} from '@toolgate/contracts/guide-generator';
import { pageThrough, type OutputOf } from '@toolgate/contracts/operation';
import { HOUR_MS } from '@toolgate/contracts/primitives';
import { assertAgentIsOn, type ServiceContext } from '@toolgate/service';
import { reportLink } from './report-link';
import { WriteUps } from './write-ups';

export function serveWriteUps(context: ServiceContext): void {
  const { serve, settings } = context;
  const writeUps = new WriteUps(context);

  function withLink(writeUp: WriteUp): OutputOf<typeof getWriteUp> {
    if (writeUp.status === 'draft' || settings.reportUrl === undefined) return writeUp;
    return { ...writeUp, report_url: reportLink(settings.reportUrl, writeUp) };
  }

  serve(draftWriteUp, async (input, caller) => {
    assertAgentIsOn(context.models, caller.workspace, caller.id);
    const { id, status, person } = await writeUps.draft(input, caller, Date.now());
    const next_step =
      `Nothing was sent. Tell ${person ?? 'an owner or admin'} to read it with "toolgate ` +
      `write-ups get ${id}", and then to send or discard it.`;
    return { id, status, next_step };
  });
  serve(listWriteUps, async ({ status, ...paging }, caller) => {
    const own = await writeUps.list(caller);
    const wanted = own.filter((writeUp) => status === undefined || writeUp.status === status);
    return pageThrough(wanted, paging, ({ id }) => id);
  });
  serve(getWriteUp, async ({ id }, caller) => withLink(await writeUps.get(id, caller)));
  serve(sendWriteUp, async ({ id }, caller) => withLink(await writeUps.send(id, caller)));
  serve(discardWriteUp, async ({ id }, caller) => {
    await writeUps.discard(id, caller);
    return {};
  });
  context.every(HOUR_MS, () => writeUps.eraseOld(Date.now()));
}
