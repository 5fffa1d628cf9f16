import type { Connection } from '@toolgate/contracts/connector';
import { asJsonObject } from '@toolgate/contracts/json';
import type { EmailKind } from '@toolgate/contracts/primitives';
import type { ToolDefinition } from './definition';
import { anyOf, readName, sends, wordsOf, type NameReading } from './read-name';
import * as vocabulary from './words';

const MAX_GIST_LENGTH = 200;

/** A chat server finds people by their address, and sends them no e-mail. */
const ADDRESS =
  /(?<!\bto (?:an|the|one or more) )\be-?mail address\w*|\b(?:their|id or|name or|(?:users?|identified|found) by) e-?mail\b/gi;
const PREAMBLE =
  /^(?:use )?(?:this|a) (?:tool|function) (?:to|that|will|(?:allows|lets) you(?: to)?)?/i;

/** The words of a description's first sentence, without their `s`. */
function gistOf({ description = '' }: ToolDefinition): string[] {
  const [sentence = ''] = description
    .slice(0, MAX_GIST_LENGTH)
    .trim()
    .split(/\.\s|\n/);
  return wordsOf(sentence.replace(PREAMBLE, '').replace(ADDRESS, '')).map((word) =>
    word.replace(/ies$/, 'y').replace(/(?<=..)s$/, ''),
  );
}

function argumentsOf({ inputSchema }: ToolDefinition): string[] {
  const fields = Object.entries(asJsonObject(inputSchema.properties));
  const inner = fields.flatMap(([, field]) =>
    Object.keys(asJsonObject(asJsonObject(field).properties)),
  );
  // A message bus has a `subject` and a `reply_to` too.
  const names = [...fields.map(([name]) => name), ...inner];
  return names.map(wordsOf).flatMap((words) => (words[0] === 'reply' ? [] : words));
}

/** What the tool itself shows that it works on, by the first of these that shows anything. */
function mediumOf(tool: ToolDefinition): 'mail' | 'chat' | undefined {
  const { words } = readName(tool.name);
  if (anyOf(words, vocabulary.MAIL_WORDS)) return 'mail';
  if (anyOf(words, vocabulary.CHAT_WORDS) || anyOf(words, vocabulary.TRANSPORT_WORDS))
    return 'chat';
  const taken = argumentsOf(tool);
  if (anyOf(taken, vocabulary.MAIL_ARGUMENTS)) return 'mail';
  const gist = gistOf(tool);
  if (anyOf(gist, vocabulary.MAIL_WORDS)) return 'mail';
  if (anyOf([...gist, ...taken], vocabulary.CHAT_WORDS)) return 'chat';
  return taken.includes('subject') && anyOf(taken, vocabulary.RECIPIENT_ARGUMENTS)
    ? 'mail'
    : undefined;
}

/** By what it is called, or else by what most of its tools for messages show. */
export function isMailServer(
  { id, name, app, host }: Pick<Connection, 'id' | 'name' | 'app' | 'host'>,
  tools: ToolDefinition[],
): boolean {
  if (anyOf(wordsOf([id, name, app, host].join(' ')), vocabulary.MAIL_WORDS)) return true;
  const media = tools
    .filter((tool) => anyOf(readName(tool.name).words, vocabulary.MAIL_OBJECTS))
    .map(mediumOf);
  const count = (medium: string): number => media.filter((each) => each === medium).length;
  return count('mail') > count('chat');
}

/** `compose`, described as "Compose and send an e-mail". */
function isDescribedAsSending(tool: ToolDefinition): boolean {
  const gist = gistOf(tool);
  const verbs = gist.filter(
    (_, index) => index === 0 || ['and', 'then'].includes(gist[index - 1] ?? ''),
  );
  return anyOf(verbs, vocabulary.MAILING_VERBS);
}

/** For a tool whose name does not say e-mail. */
function sendsMail(name: NameReading, tool: ToolDefinition, isOnMailServer: boolean): boolean {
  const lead = name.words.slice(0, 1);
  if (anyOf(lead, vocabulary.UNDOING_VERBS)) return false;
  const isNamedAsSending =
    anyOf([...lead, ...name.verbs], vocabulary.MAILING_VERBS) ||
    (name.verbs.includes('submit') && anyOf(name.words, vocabulary.MAIL_OBJECTS)) ||
    (sends(name) && anyOf(name.verbs, vocabulary.DELIVERING_VERBS));
  if (!isNamedAsSending && !isDescribedAsSending(tool)) return false;
  const medium = mediumOf(tool);
  if (medium !== undefined) return medium === 'mail';
  // A mail server's notifications go to the desktop, or to a feed.
  return isOnMailServer && !name.words.includes('notification');
}

/** The kind of e-mail that a change sends, if it sends any. */
export function emailKindOf(tool: ToolDefinition, isOnMailServer: boolean): EmailKind | undefined {
  const name = readName(tool.name);
  const { words } = name;
  const isMail =
    (sends(name) && anyOf(words, vocabulary.EMAIL_NOUNS)) || sendsMail(name, tool, isOnMailServer);
  if (!isMail && !sends(name)) return undefined;
  if (anyOf(words, vocabulary.INVITATION_NOUNS)) return 'invitation';
  if (anyOf(words, vocabulary.BILLING_NOUNS)) return 'billing';
  if (anyOf(words, vocabulary.MARKETING_NOUNS)) return 'marketing';
  if (!isMail) return undefined;
  return anyOf(words, vocabulary.REPLYING_VERBS) ? 'reply' : 'general';
}
