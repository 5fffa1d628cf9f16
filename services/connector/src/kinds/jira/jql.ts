import { rejected } from '../../adapter';
import { assertAsksOnlyOf } from './jql-reach';

/** Quoted text, the start of the ordering, or a character that could change the query's shape. */
const TOKEN = /"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\\\r\n]|\\.)*'|\border\s+by\b|["'()\\]/gi;
const ORDERING = /^order\s+by\s(?:[\w\s,.[\]]|"[^"\\\r\n]*")+$/i;

function malformed(): Error {
  return rejected(
    'The JQL must close each quote and bracket, use backslashes only within quotes, and end with any ORDER BY.',
  );
}

/** Where the condition ends. Its brackets must pair up, or it could step out of those around it. */
function endOfCondition(jql: string): number {
  let depth = 0;
  for (const { 0: token, index } of jql.matchAll(TOKEN)) {
    if (token === '(') depth += 1;
    else if (token === ')') depth -= 1;
    else if (token.length === 1) throw malformed();
    else if (depth === 0 && /^order/i.test(token)) return index;
    if (depth < 0) throw malformed();
  }
  if (depth !== 0) throw malformed();
  return jql.length;
}

/** The same search, of these projects alone. */
export function withinProjects(jql: string, projects: string[]): string {
  const end = endOfCondition(jql);
  const condition = jql.slice(0, end).trim();
  const ordering = jql.slice(end).trim();
  if (ordering !== '' && !ORDERING.test(ordering)) throw malformed();
  assertAsksOnlyOf(condition, projects);
  const scope = `project in (${projects.map((key) => `"${key}"`).join(', ')})`;
  return [scope, condition && `AND (${condition})`, ordering].filter(Boolean).join(' ');
}
