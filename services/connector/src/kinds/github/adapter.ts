import { picksAreApproved, type GitHubFileSetup } from '@toolgate/contracts/connector';
import { fixedUpstream, type Adapter } from '../../adapter';
import { describeVendor, unlessBusy } from '../shared/vendor';
import { GitHubClient } from './client';
import { findTools } from './find-tools';
import { issueTools } from './issue-tools';
import { serveGitHub, type GitHubUpstream } from './operations';
import { pullTools } from './pull-tools';
import { gitHubSignIn } from './sign-in';

/** Left out, the picked repositories stay, since without any every repository is open. */
function keepPicks(setup: GitHubFileSetup, replaced: GitHubFileSetup): GitHubFileSetup {
  if (setup.repositories !== undefined) return setup;
  const repositories = replaced.repositories?.filter((picked) =>
    picksAreApproved({ ...setup, repositories: [picked] }),
  );
  return { ...setup, repositories };
}

export const gitHubAdapter: Adapter<GitHubFileSetup> = {
  describe: ({ server }) => describeVendor('api.github.com', server?.api_url),
  secrets: ({ oauth, app }) => [oauth?.client_secret ?? [], app?.private_key ?? []].flat(),
  signIn: gitHubSignIn,
  inherit: keepPicks,
  start: serveGitHub,

  async open(setup, context): Promise<GitHubUpstream> {
    const client = new GitHubClient(setup, context);
    const tools = [findTools, issueTools, pullTools].flatMap((toolsOf) => toolsOf(client));
    const check = async (): Promise<unknown> => client.app?.installUrl().catch(unlessBusy);
    return { ...fixedUpstream(tools, check), client };
  },
};
