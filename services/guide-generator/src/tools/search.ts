import type { Tool } from '@toolgate/contracts/connector';
import type { searchTools } from '@toolgate/contracts/guide-generator';
import type { OutputOf, ParsedInputOf } from '@toolgate/contracts/operation';
import { descriptionOf, perRecord } from '@toolgate/service';
import { wordsInRun } from '@toolgate/text';
import { fitting } from '../text/budget';
import { appIn } from '../view/look-up';
import type { AgentApp, AgentTool, View } from '../view/view';
import { summarize } from './summary';

const MAX_RESULT_TOKENS = 1800;
const MAX_QUERY_WORDS = 12;
const SEARCHED_LENGTH = 1000;

const WEIGHTS = { name: 3, app: 2, description: 1 };

/** Brings "invoice", "invoices" and "invoiced" together. */
function stem(word: string): string {
  return word.replace(/(?<=..)ies$/, 'y').replace(/(?<=...)(ing|ed|es|e|(?<!s)s)$/, '');
}

function wordsOf(text: string): string[] {
  const apart = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase();
  return (apart.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap(wordsInRun).map(stem);
}

/** Kept with the definition, so that a change of settings costs no indexing. */
const weightsOf = perRecord((tool: Tool): Map<string, number> => {
  const { title = '', description } = descriptionOf(tool);
  const weights = new Map<string, number>();
  const text = `${title} ${description}`.slice(0, SEARCHED_LENGTH);
  for (const word of wordsOf(text)) weights.set(word, WEIGHTS.description);
  const name = wordsOf(tool.upstream_name);
  // Of two names that match equally, the shorter one ranks higher.
  for (const word of name) weights.set(word, WEIGHTS.name + 1 / name.length);
  return weights;
});

interface Match {
  tool: AgentTool;
  /** For each word of the query. */
  weights: number[];
}

function matchesIn({ id, name, entry, has }: AgentApp, words: string[]): Match[] {
  const appWords = wordsOf(`${id} ${name} ${entry?.category ?? ''}`);
  const floors = words.map((word) => (appWords.includes(word) ? WEIGHTS.app : 0));
  return has
    .map((tool) => {
      const own = weightsOf(tool.record);
      return { tool, weights: words.map((word, at) => (own.get(word) ?? 0) + (floors[at] ?? 0)) };
    })
    .filter(({ weights }) => weights.some(Boolean));
}

/** The agent's tools that share a word with the query, best first. A rare word counts for more. */
function rank(apps: AgentApp[], query: string): AgentTool[] {
  const words = [...new Set(wordsOf(query))].slice(0, MAX_QUERY_WORDS);
  const matches = apps.flatMap((app) => matchesIn(app, words));
  const total = apps.reduce((sum, { has }) => sum + has.length, 0);
  const rarities = words.map((_, at) => {
    const holders = matches.reduce((count, { weights }) => count + (weights[at] ? 1 : 0), 0);
    return Math.log(1 + total / (holders || 1));
  });
  const scoreOf = ({ tool, weights }: Match): number =>
    tool.name === query
      ? Number.MAX_VALUE
      : weights.reduce((sum, weight, at) => sum + weight * (rarities[at] ?? 0), 0);
  return matches
    .map((match) => ({ tool: match.tool, score: scoreOf(match) }))
    .sort((left, right) => right.score - left.score)
    .map(({ tool }) => tool);
}

export function search(
  view: View,
  { query, app, limit }: ParsedInputOf<typeof searchTools>,
): OutputOf<typeof searchTools> {
  const ranked = rank(app === undefined ? view.apps : [appIn(view, app)], query);
  return {
    matches: ranked.length,
    items: fitting(ranked.slice(0, limit).map(summarize), MAX_RESULT_TOKENS),
    next_step:
      ranked.length > 0
        ? 'Get a tool’s inputs with core_tool_describe, then call it.'
        : 'Try other words. core_agent_whoami lists what you have and what you lack.',
  };
}
