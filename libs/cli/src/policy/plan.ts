import { withoutSecrets } from '@toolgate/contracts/config';
import { ADMINS } from '@toolgate/contracts/operation';
import { getReplayProgress, replayPolicy } from '@toolgate/contracts/policy';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { connect, type SharedFlags } from '../commands/connect';
import { showReply } from '../output/reply';
import { replyFormOf } from '../output/reply-form';
import { tell } from '../terminal';
import { readProposedConfig } from './read-proposed';

export async function plan(file: string, flags: SharedFlags & { days?: number }): Promise<void> {
  const config = withoutSecrets(await readProposedConfig(file));
  const client = await connect(ADMINS, flags);

  async function showProgress(): Promise<void> {
    // If Toolgate is out of reach, the replay's own request says so.
    const progress = await client.run(getReplayProgress, {}).catch(() => undefined);
    if (progress?.total) tell(`Replayed ${progress.done} of ${progress.total} calls…`);
  }

  const polling = setInterval(() => void showProgress(), 2 * SECOND_MS);
  try {
    showReply(
      replyFormOf(replayPolicy),
      await client.run(replayPolicy, { config, days: flags.days }),
      flags,
    );
  } finally {
    clearInterval(polling);
  }
}
