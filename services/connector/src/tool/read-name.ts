import {
  CHANGE_VERBS,
  CHANGE_VERBS_OR_NOUNS,
  COMPOUND_NOUNS,
  CONJUNCTIONS,
  EMAIL_NOUNS,
  ISSUING_VERBS,
  LEADING_CHANGE_VERBS,
  LEADING_READ_VERBS,
  LEADING_SENDING_VERBS,
  MESSAGE_NOUNS,
  PREPOSITIONS,
  READ_COMMANDS,
  READ_VERBS,
  READ_VERBS_OR_NOUNS,
  RESOURCE_NOUNS,
  SENDING_VERBS,
} from './words';

/** What a tool's name says by itself. */
export interface NameReading {
  shows: 'read' | 'change' | 'nothing';
  /** The changes that it names. */
  verbs: string[];
  /** Every word in order, then each again without a plural ending. */
  words: string[];
}

/** Far above MCP's 128. A longer name shows nothing. */
const MAX_NAME_LENGTH = 1000;

export function anyOf(words: string[], list: ReadonlySet<string>): boolean {
  return words.some((word) => list.has(word));
}

export function wordsOf(name: string): string[] {
  return name
    .slice(0, MAX_NAME_LENGTH)
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$1$2 ')
    .toLowerCase()
    .replace(/\P{L}+/gu, ' ')
    .replace(/\be mail/g, 'email')
    .replace(COMPOUND_NOUNS, '$1$2')
    .split(' ')
    .filter((word) => word !== '');
}

function clausesOf(words: string[]): string[][] {
  const clauses: string[][] = [[]];
  for (const word of words) {
    if (CONJUNCTIONS.has(word)) clauses.push([]);
    else clauses.at(-1)?.push(word);
  }
  return clauses;
}

function readVerbAt(clause: string[]): number {
  if (LEADING_READ_VERBS.has(clause[0] ?? '')) return 0;
  return clause.findIndex((word) => READ_VERBS.has(word) || READ_VERBS_OR_NOUNS.has(word));
}

function changesIn(clause: string[]): string[] {
  const readAt = readVerbAt(clause);
  const changes: string[] = [];
  for (const [index, word] of clause.entries()) {
    const next = clause[index + 1];
    const verbExpected = readAt < 0 || index < readAt;
    if (CHANGE_VERBS.has(word)) {
      changes.push(word);
    } else if (LEADING_CHANGE_VERBS.has(word)) {
      const endsNounFirstName = next === undefined && !READ_VERBS.has(clause[readAt] ?? '');
      if (verbExpected || endsNounFirstName) changes.push(word);
    } else if (CHANGE_VERBS_OR_NOUNS.has(word)) {
      const isWhatIsRead = index + 1 === readAt || next === 'query';
      if (verbExpected && changes.length === 0 && !isWhatIsRead) changes.push(word);
    }
  }
  return changes;
}

function showsRead(clause: string[]): boolean {
  const readAt = readVerbAt(clause);
  const verb = clause[readAt];
  if (verb === undefined) return READ_COMMANDS.has(clause.join(' ').replace(/^git /, ''));
  const before = clause.slice(0, readAt);
  if (before.some((word) => PREPOSITIONS.has(word))) return false;
  const previous = before.at(-1);
  if (previous === undefined || READ_VERBS.has(verb)) return true;
  // `email_list` could go either way, and so could `git_fetch`; `channels_list` could not.
  if (CHANGE_VERBS_OR_NOUNS.has(previous)) return false;
  const followsNoun = RESOURCE_NOUNS.has(previous) || /[^s]s$/.test(previous);
  return followsNoun || readAt < clause.length - 1 || verb === 'search';
}

/** `groups` in `list_users_and_groups` is no second action. */
function isFurtherObject(clause: string[], index: number): boolean {
  return index > 0 && clause.length === 1 && clause.every((word) => word.endsWith('s'));
}

export function readName(name: string): NameReading {
  const written = wordsOf(name);
  const clauses = clausesOf(written);
  const verbs = clauses.flatMap(changesIn);
  const words = [...written, ...written.map((word) => word.replace(/s$/, ''))];
  if (verbs.length > 0) return { shows: 'change', verbs, words };
  const onlyReads =
    name.length <= MAX_NAME_LENGTH &&
    clauses.every((clause, index) => showsRead(clause) || isFurtherObject(clause, index));
  return { shows: onlyReads ? 'read' : 'nothing', verbs, words };
}

export function sends({ verbs, words }: NameReading): boolean {
  if (anyOf(verbs, SENDING_VERBS)) return true;
  const onlyVerbLeads = verbs.length === 1 && verbs[0] === words[0];
  if (onlyVerbLeads && anyOf(verbs, LEADING_SENDING_VERBS)) return true;
  if (verbs.includes('schedule') && anyOf(words, EMAIL_NOUNS)) return true;
  return anyOf(verbs, ISSUING_VERBS) && anyOf(words, MESSAGE_NOUNS);
}
