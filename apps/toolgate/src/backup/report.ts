import type { Ended, Terms } from './prune-restored-data';

const MAX_NAMES = 10;

const NO_NEWER_DATA =
  'No newer data was here to tell what was revoked or erased after the backup, so erase again ' +
  'what you had.';

const WAYS_BACK_IN = [
  'To get back in:',
  '  A key or token that the configuration file leaves to Toolgate, as the starter file does, is ' +
    'made anew and shown by the next `toolgate start` or `toolgate apply`.',
  '  One whose value the file gives stays ended. Give the file a new value.',
  '  An owner gets a token and a password link from `toolgate start --reissue-token`, or from ' +
    '`toolgate workspaces reissue-token`, and can then invite people again and make agents’ keys.',
];

const KEEP_KEYS =
  'If you know that nothing was revoked, run this again with --overwrite --keep-keys before you ' +
  'start Toolgate.';

function listEnded(ended: Ended): string[] {
  return [...ended].map(([what, all]) => {
    const names = [...all].slice(0, MAX_NAMES);
    const more = all.size > names.length ? ` and ${all.size - names.length} more` : '';
    return `  ${what}: ${names.join(', ')}${more}`;
  });
}

function explain({ relation, endsKeys }: Terms, ended: Ended): string[] {
  const list = listEnded(ended);
  if (endsKeys) {
    const ending = ['Every way in was ended:', ...list];
    return [NO_NEWER_DATA, ...ending, '', ...WAYS_BACK_IN, '', KEEP_KEYS];
  }
  const lines =
    relation === 'newer'
      ? []
      : [NO_NEWER_DATA, 'The keys were kept, so revoke again what you had, too.'];
  if (list.length > 0) {
    lines.push('These were revoked, removed or erased after the backup, and stay so:', ...list);
  }
  const needsWayIn = [...ended.keys()].some((what) => /^(keys|tokens) /.test(what));
  if (needsWayIn)
    lines.push('Keys and tokens that were made after the backup are gone.', '', ...WAYS_BACK_IN);
  return lines.length > 0 ? lines : ['Nothing was revoked or erased after the backup.'];
}

export function describeRestore(takenAt: number, terms: Terms, ended: Ended): string {
  return [
    `Restored the backup of ${new Date(takenAt).toISOString()}.`,
    '',
    ...explain(terms, ended),
    '',
    'Start Toolgate: calls that were under way then end as outcome_unknown, and are not sent.',
  ].join('\n');
}
