import { ToolgateError } from '@toolgate/contracts/errors';
import type { Person } from '@toolgate/contracts/workspace';

const MIN_LENGTH = 12;
const MIN_DISTINCT = 5;
/** What has to be left once everything that a guesser would try first is taken out. */
const MIN_UNGUESSED = 6;
const RUN_LENGTH = 4;

const FAVOURITES = ['password', 'passw0rd', 'toolgate', 'letmein', 'welcome', 'iloveyou', 'admin'];
const ROWS = ['01234567890', 'abcdefghijklmnopqrstuvwxyz', 'qwertyuiop', 'asdfghjkl', 'zxcvbnm'];

/** Every stretch of a keyboard row, the digits or the alphabet. */
const RUNS = ROWS.flatMap((row) =>
  Array.from({ length: row.length - RUN_LENGTH + 1 }, (_, at) => row.slice(at, at + RUN_LENGTH)),
);

function countUnguessed(password: string, guesses: string[]): number {
  const isGuessed = Array<boolean>(password.length).fill(false);
  for (const guess of guesses) {
    for (let at = password.indexOf(guess); at >= 0; at = password.indexOf(guess, at + 1)) {
      isGuessed.fill(true, at, at + guess.length);
    }
  }
  return isGuessed.filter((guessed) => !guessed).length;
}

function faultOf(password: string, workspace: string, person: Person): string | undefined {
  if ([...password].length < MIN_LENGTH) return `has fewer than ${MIN_LENGTH} characters`;
  const lower = password.toLowerCase();
  if (new Set(lower).size < MIN_DISTINCT) return 'only repeats a few characters';

  const { id, name = '', email = '' } = person;
  const own = [workspace, id, email, ...email.split('@'), ...name.split(' ')]
    .map((word) => word.toLowerCase())
    .filter((word) => word.length >= 3);
  if (countUnguessed(lower, [...own, ...FAVOURITES, ...RUNS]) >= MIN_UNGUESSED) return undefined;
  return 'is mostly your name or address, a common word, or a run such as "1234"';
}

/** Length and guessability count. No kind of character is demanded. */
export function refuseWeakPassword(password: string, workspace: string, person: Person): void {
  const fault = faultOf(password, workspace, person);
  if (fault === undefined) return;
  throw new ToolgateError('invalid_request', {
    why: `The password ${fault}.`,
    next_step: 'Choose another. Three or four unrelated words make a good one.',
    fields: ['password'],
  });
}
