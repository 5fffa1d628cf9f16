import { isOthers } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import {
  clearPersonalMode,
  getPersonalMode,
  listPersonalModes,
  PERSONAL_MODES,
  setPersonalMode,
} from '@toolgate/contracts/policy';
import type { ServiceContext } from '@toolgate/service';
import type { Rulebook } from '../rulebook/rulebook';

export function servePersonalModes(context: ServiceContext, rulebook: Rulebook): void {
  const { records } = context;

  context.serve(listPersonalModes, async (paging, { workspace, id }) => {
    const modes = await records.list(PERSONAL_MODES, workspace, `${id}/`);
    return pageThrough(modes.values(), paging, ({ tool }) => tool);
  });

  context.versions.define(getPersonalMode, ({ tool }, source) =>
    source.records.get(PERSONAL_MODES, source.caller.workspace, `${source.caller.id}/${tool}`),
  );
  context.serve(getPersonalMode, async ({ tool }, { workspace, id }) =>
    found(
      await records.get(PERSONAL_MODES, workspace, `${id}/${tool}`),
      `mode of yours for "${tool}"`,
    ),
  );

  context.serve(setPersonalMode, async ({ tool, mode }, caller) => {
    const { workspace, id: person } = caller;
    const governed = rulebook.of(workspace).toolNamed(tool);
    found(
      governed && isOthers(governed.connection, caller) ? undefined : governed,
      `tool "${tool}"`,
    );
    const where = { workspace, id: `${person}/${tool}` };
    await records.change(caller, (change) =>
      change.set(PERSONAL_MODES, where, { person, tool, mode }),
    );
    return { person, tool, mode };
  });

  context.serve(clearPersonalMode, async ({ tool }, caller) => {
    const where = { workspace: caller.workspace, id: `${caller.id}/${tool}` };
    await records.change(caller, (change) => change.set(PERSONAL_MODES, where, undefined));
    return {};
  });
}
