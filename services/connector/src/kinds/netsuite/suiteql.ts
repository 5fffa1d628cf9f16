import { rejected } from '../../adapter';

const TEXT_OR_COMMENT = /'[^']*'|"[^"]*"|--[^\r\n]*|\/\*[^]*?(?:\*\/|$)/g;
const STARTS_A_QUERY = /^[\s(]*(select|with)\b/i;
const MORE_THAN_A_QUERY = /;|\b(insert|update|delete|merge)\b/i;

/** Refuses all but one query. SuiteQL cannot write today, and this keeps it so if it ever can. */
export function asReadOnlyQuery(statement: string): string {
  const query = statement.trim().replace(/;$/, '');
  const code = query.replace(TEXT_OR_COMMENT, ' ');
  if (!STARTS_A_QUERY.test(code) || MORE_THAN_A_QUERY.test(code)) {
    throw rejected('This connection only reads. Send a single SELECT statement.');
  }
  return query;
}
