import type { AutonomyGrant } from '@toolgate/contracts/policy';
import { REPRESENT_LEVEL } from '@toolgate/contracts/primitives';
import type { KnownSituation, Situation } from './situation';

type Use = Pick<KnownSituation, 'workspace' | 'agent' | 'tool'>;

/** Why no track record can lift the level check for this tool, if none can. */
export function whyNeverEarned({ workspace, tool }: Omit<Use, 'agent'>): string | undefined {
  if (tool.tool.risks.includes('social_post')) return 'A social post always waits for a person.';
  if (tool.risks.length > 0) return 'A tool with a risk always waits for a person.';
  if (tool.emailKind && workspace.email.hold) return 'The workspace holds every e-mail.';
  return tool.paid && 'A paid endpoint waits unless it is ticked as only reading.';
}

export function waitsForLevel({ agent, tool }: Use): boolean {
  return tool.permission !== 'read' && agent.level < REPRESENT_LEVEL;
}

export function withoutAutonomy(situation: Situation): Situation {
  return { ...situation, tool: situation.tool && { ...situation.tool, grants: undefined } };
}

/** The grant that lifts the level check for this use, if one does. */
export function autonomyFor(use: Use): AutonomyGrant | undefined {
  const grant = use.tool.grants?.get(use.agent.id);
  if (grant === undefined || grant.fingerprint !== use.tool.tool.fingerprint) return undefined;
  if (grant.revision !== use.tool.connection.revision) return undefined;
  return waitsForLevel(use) && !whyNeverEarned(use) ? grant : undefined;
}
