import { getReplayProgress, replayPolicy } from '@toolgate/contracts/policy';
import { DAY_MS } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { Rulebook } from '../rulebook/rulebook';
import { writesOfChange, writesOfConfig } from './proposed-writes';
import { Replayer } from './replay';
import { Turns } from './turns';

export async function serveReplay(context: ServiceContext, rulebook: Rulebook): Promise<void> {
  const turns = await Turns.open(context.database);

  context.serve(replayPolicy, async ({ config, change = {}, days }, caller) => {
    const writes = config
      ? await writesOfConfig(context, caller, config)
      : writesOfChange(context, rulebook, caller, change);
    const replayer = new Replayer(context, caller, writes);
    return turns.take(caller.workspace, replayer.progress, () => {
      const until = Date.now();
      return replayer.run({ from: until - days * DAY_MS, until });
    });
  });

  context.serve(getReplayProgress, (_input, { workspace }) => turns.progressOf(workspace));
}
