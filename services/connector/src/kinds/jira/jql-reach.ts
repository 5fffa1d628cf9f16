import { rejected } from '../../adapter';

/** Quoted text, an operator or bracket, or a bare word. */
const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[=!~<>]+|[(),&|]|[^\s"'=!~<>(),&|]+/g;

const JOINERS = /^(and|or|&|\|)$/;
const OPERATORS = /^([=!~<>]+|in|is|not|was|changed)$/;
const HISTORY_WORDS = /^(from|to|by|on|before|after|during)$/;

/** Jira's own functions that tell nothing of other issues. Any other may search them. */
const PLAIN_FUNCTIONS = [
  // Times, people, sprints, versions, types and other values of a field.
  /^(now|(start|end)of(day|week|month|year)|(current|last)login)$/,
  /^(currentuser|membersof|organizationmembers|(open|closed|future)sprints)$/,
  /^((un)?releasedversions|(latestreleased|earliestunreleased)version)$/,
  /^((standard|subtask)(issue|work)types|cascadeoption|(components|projects)leadbyuser)$/,
  // What people have done with the issue itself.
  /^((watched|voted)(issues|workitems)|issuehistory|updatedby)$/,
  // Its service levels and approvals.
  /^((ever)?breached|completed|elapsed|paused|remaining|running|withincalendarhours)$/,
  /^(approved|approver|pending|pendingby|myapproval|mypending)$/,
];
/** These take the key of an issue first. */
const ISSUE_FUNCTIONS = /^linked(issues|workitems)$/;

/** Each stands for a search of its own, which may be of any project. */
const SEARCH_FIELDS = /^(filter|savedfilter|request|searchrequest|issuefunction)$/;
/** Each is compared with other issues. */
const ISSUE_FIELDS =
  /^(parent( link|\S*)|epic link|linked(issue|workitem)|(issue|workitem)(link|is|blocks|clones|duplicates|relates|causes)(?!type$).*)$/;
const NO_ISSUE = /^([(),]|empty|null)$/;

const unquoted = (token: string): string => token.replace(/^["']|["']$/g, '').trim();

function isKeyword(token: string): boolean {
  return JOINERS.test(token) || OPERATORS.test(token) || HISTORY_WORDS.test(token);
}

/** The tokens of each comparison, from its field on. */
function clausesOf(condition: string): string[][] {
  const clauses: string[][] = [[]];
  for (const token of condition.toLowerCase().match(TOKEN) ?? []) {
    const clause = clauses.at(-1) as string[];
    if (JOINERS.test(token)) clauses.push([]);
    else if (clause.length > 0 || !/^(\(|not|!+)$/.test(token)) clause.push(token);
  }
  return clauses;
}

/** The first part of a comparison that could tell something of another project's issues. */
function strayPartOf(
  [quotedField = '', ...rest]: string[],
  isOwnIssue: (token: string) => boolean,
): string | undefined {
  const field = unquoted(quotedField);
  // An escape could spell any name.
  if (SEARCH_FIELDS.test(field) || field.includes('\\')) return field;
  if (ISSUE_FIELDS.test(field)) {
    return rest.find((token) => !isKeyword(token) && !NO_ISSUE.test(token) && !isOwnIssue(token));
  }
  const stray = rest.find((token, at) => {
    if (rest[at + 1] !== '(' || isKeyword(token) || /^[(),]$/.test(token)) return false;
    const name = unquoted(token);
    return ISSUE_FUNCTIONS.test(name)
      ? !isOwnIssue(rest[at + 2] ?? '')
      : !PLAIN_FUNCTIONS.some((plain) => plain.test(name));
  });
  return stray && `${stray}(…)`;
}

/** Refuses conditions on other projects, since the matches would leak what those projects hold. */
export function assertAsksOnlyOf(condition: string, projects: string[]): void {
  const isOwnIssue = (token: string): boolean =>
    projects.includes(/^(.+)-\d+$/.exec(unquoted(token))?.[1]?.toUpperCase() ?? '');
  for (const clause of clausesOf(condition)) {
    const part = strayPartOf(clause, isOwnIssue);
    if (part === undefined) continue;
    throw rejected(
      `The JQL must keep to the projects ${projects.join(', ')}, and ${part.slice(0, 80)} could ` +
        'reach others. Compare fields with values, and name only issues of those projects, by their keys.',
    );
  }
}
