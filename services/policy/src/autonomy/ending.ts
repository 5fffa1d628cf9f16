import { CONNECTIONS, TOOLS } from '@toolgate/contracts/connector';
import {
  AUTONOMY,
  autonomyId,
  type Autonomy,
  type AutonomyEnd,
  type AutonomyGrant,
} from '@toolgate/contracts/policy';
import { SECOND_MS, SYSTEM } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  FORMER_AGENTS,
  FORMER_CONNECTIONS,
  removedAt,
} from '@toolgate/contracts/workspace';
import type { Change, ServiceContext } from '@toolgate/service';
import type { Rulebook } from '../rulebook/rulebook';

export const AUTONOMY_END_WORDS: Record<AutonomyEnd['cause'], string> = {
  revoked: 'An owner or admin ended it.',
  definition: 'The tool’s definition changed.',
  connection: 'The connection was given another address or other credentials.',
  flag: 'A person flagged one of its calls as wrong.',
  rate: 'The agent called it far more often than its record shows.',
  failures: 'The tool rejected several of its last calls.',
  arguments: 'A call had an argument of a kind that no approved call had.',
  removed: 'The agent or the tool was removed.',
};

interface Ending extends Pick<Autonomy, 'agent' | 'tool'>, Omit<AutonomyEnd, 'at'> {
  workspace: string;
}

/** Answers whether there was a grant to end. */
export async function endAutonomy(change: Change, ending: Ending): Promise<boolean> {
  const { workspace, agent, tool, cause, call_id } = ending;
  const id = autonomyId(ending);
  if ((await change.get(AUTONOMY, workspace, id))?.grant === undefined) return false;
  const ended = { at: new Date().toISOString(), cause, call_id };
  const title = `${agent} no longer runs ${tool} unattended`;
  const notice = cause === 'revoked' ? undefined : { title, text: AUTONOMY_END_WORDS[cause] };
  const audit = { action: 'autonomy.ended', before: undefined, notice };
  return change.set(AUTONOMY, { workspace, id }, { agent, tool, ended }, audit);
}

/** Stores and audits the end of each outdated grant, which the decision already ignores. */
export function endOutdatedAutonomy(context: ServiceContext, rulebook: Rulebook): void {
  const { models, records } = context;
  const due = new Set<(change: Change) => Promise<unknown>>();

  const endSoon = context.onDemand(SECOND_MS / 4, async () => {
    for (const work of due) {
      await records.change(SYSTEM, work);
      due.delete(work);
    }
  });

  function causeToEnd(
    workspace: string,
    { agent, tool }: Autonomy,
    grant: AutonomyGrant,
  ): AutonomyEnd['cause'] | undefined {
    const current = rulebook.of(workspace).toolNamed(tool);
    if (!current || !models.get(AGENTS, workspace, agent)) return 'removed';
    const since = Math.max(
      removedAt(models, FORMER_AGENTS, workspace, agent),
      removedAt(models, FORMER_CONNECTIONS, workspace, current.connection.id),
    );
    if (Date.parse(grant.at) <= since) return 'removed';
    if (current.connection.revision !== grant.revision) return 'connection';
    return current.tool.fingerprint === grant.fingerprint ? undefined : 'definition';
  }

  function review(workspace: string, autonomy: Autonomy): void {
    const { agent, tool, grant } = autonomy;
    const cause = grant && causeToEnd(workspace, autonomy, grant);
    if (!grant || !cause) return;
    due.add(async (change) => {
      const stored = await change.get(AUTONOMY, workspace, autonomyId({ agent, tool }));
      if (stored?.grant?.at === grant.at)
        await endAutonomy(change, { workspace, agent, tool, cause });
    });
    endSoon();
  }

  function reviewWhere(workspace: string, matches: (autonomy: Autonomy) => boolean): void {
    for (const autonomy of models.list(AUTONOMY, workspace).values()) {
      if (matches(autonomy)) review(workspace, autonomy);
    }
  }

  models.watch(AUTONOMY, ({ workspace, after }) => after && review(workspace, after));
  models.watch(TOOLS, ({ workspace, before, after }) => {
    if (before && before.fingerprint !== after?.fingerprint) {
      reviewWhere(workspace, ({ tool }) => tool === before.name);
    }
  });
  models.watch(CONNECTIONS, ({ workspace, id, before, after }) => {
    if (before && before.revision !== after?.revision) {
      reviewWhere(workspace, ({ tool }) => tool.startsWith(`${id}__`));
    }
  });
  models.watch(FORMER_AGENTS, ({ workspace, id }) =>
    reviewWhere(workspace, ({ agent }) => agent === id),
  );
}
