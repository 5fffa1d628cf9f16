import { Risk, type Permission } from '@toolgate/contracts/primitives';
import type { Classification, ToolDefinition } from './definition';
import { emailKindOf } from './email';
import { anyOf, readName, sends, type NameReading } from './read-name';
import * as vocabulary from './words';

function isRead(name: NameReading, { annotations }: ToolDefinition): boolean {
  if (name.shows === 'change') return false;
  if (annotations?.readOnlyHint === true) return true;
  const admitsChange = annotations?.readOnlyHint === false || annotations?.destructiveHint === true;
  return name.shows === 'read' && !admitsChange;
}

function permissionOfChange({ verbs, words }: NameReading): Permission {
  if (anyOf(verbs, vocabulary.DELETING_VERBS)) return 'delete';
  return anyOf(words, vocabulary.SPENDING_WORDS) ? 'spending' : 'write';
}

function isSocialPost({ verbs, words }: NameReading): boolean {
  if (!anyOf(verbs, vocabulary.ISSUING_VERBS)) return anyOf(verbs, vocabulary.POSTING_VERBS);
  if (words.at(-1) === 'post') return !words.includes('blog');
  return anyOf(words, vocabulary.SOCIAL_NOUNS) || anyOf(words, vocabulary.SOCIAL_NETWORKS);
}

function risksOfChange(name: NameReading, tool: ToolDefinition, permission: Permission): Risk[] {
  const { verbs, words } = name;
  const socialPost = isSocialPost(name);
  const holds: Record<Risk, boolean> = {
    destructive:
      tool.annotations?.destructiveHint !== false ||
      permission === 'delete' ||
      anyOf(verbs, vocabulary.DESTRUCTIVE_VERBS),
    money:
      permission === 'spending' ||
      anyOf(words, vocabulary.SPENDING_WORDS) ||
      anyOf(words, vocabulary.MONEY_NOUNS),
    publishes: socialPost || anyOf(verbs, vocabulary.PUBLISHING_VERBS),
    pauses: anyOf(verbs, vocabulary.PAUSING_VERBS),
    sends: sends(name),
    social_post: socialPost,
  };
  return Risk.options.filter((risk) => holds[risk]);
}

export function withSending(risks: Risk[]): Risk[] {
  return Risk.options.filter((risk) => risk === 'sends' || risks.includes(risk));
}

/**
 * Proposes a tool's permission and risks. What the catalogue knows stands as it is; the rest comes
 * from the name, which the server's hints can raise and never lower.
 */
export function classifyTool(
  definition: ToolDefinition,
  known: Partial<Classification> = {},
): Classification {
  const name = readName(definition.name);
  const knownToChange = known.email_kind !== undefined || (known.risks ?? []).length > 0;
  const permission =
    known.permission ??
    (!knownToChange && isRead(name, definition) ? 'read' : permissionOfChange(name));
  const changes = permission !== 'read';
  const risks = known.risks ?? (changes ? risksOfChange(name, definition, permission) : []);
  const emailKind = known.email_kind ?? (changes ? emailKindOf(definition, false) : undefined);
  if (emailKind === undefined) return { permission, risks: [...risks] };
  return { permission, risks: [...(known.risks ?? withSending(risks))], email_kind: emailKind };
}
