import type { AutonomyEnd } from '@toolgate/contracts/policy';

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
