import type { ReadModels } from '@toolgate/bus';
import { problem, ToolgateError, type Problem } from '@toolgate/contracts/errors';
import { AGENTS, WORKSPACES } from '@toolgate/contracts/workspace';

export function agentOffProblem(
  models: ReadModels,
  workspace: string,
  agent: string,
): Problem | undefined {
  if (models.get(WORKSPACES, workspace, workspace)?.agents_stopped) {
    return problem('agent_off', { why: 'Every agent of this workspace is stopped.' });
  }
  return models.get(AGENTS, workspace, agent)?.enabled ? undefined : problem('agent_off');
}

/** For what an agent does without a call, which policy never sees. */
export function assertAgentIsOn(models: ReadModels, workspace: string, agent: string): void {
  const off = agentOffProblem(models, workspace, agent);
  if (off) throw new ToolgateError(off.code, off);
}
