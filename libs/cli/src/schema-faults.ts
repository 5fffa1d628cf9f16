import type { z } from 'zod';

export interface SchemaFault {
  path: PropertyKey[];
  message: string;
}

const EXPECTED: Record<string, string> = {
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number, in plain digits',
  string: 'text',
};

/** Plainer words than zod's, for people who typed the value. None quotes it. */
export const plainWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'Required';
  if (issue.code === 'invalid_type') {
    return `Expected ${EXPECTED[issue.expected] ?? issue.expected}`;
  }
  if (issue.code === 'too_small' && issue.input === '') return 'It cannot be empty';
  if (issue.code === 'invalid_value') return `Use one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_union' && Array.isArray(issue.options)) {
    return `Use one of ${issue.options.join(', ')}`;
  }
  if (issue.code === 'invalid_format' && issue.format === 'datetime') {
    return 'Expected a time such as 2030-01-31T09:00:00Z';
  }
  if (issue.code === 'invalid_format' && issue.format === 'date') {
    return 'Expected a day such as 2030-01-31';
  }
  return undefined;
};

/** Of a union's variants, the one meant is the one that knows all of the keys. */
function innerIssues(issue: z.core.$ZodIssue): z.core.$ZodIssue[] | undefined {
  if (issue.code === 'invalid_key') return issue.issues;
  if (issue.code !== 'invalid_union') return undefined;
  return issue.errors.find((issues) => issues.every(({ code }) => code !== 'unrecognized_keys'));
}

export function faultsIn(issues: z.core.$ZodIssue[]): SchemaFault[] {
  return issues.flatMap((issue) => {
    const inner = innerIssues(issue);
    if (!inner) return [{ path: issue.path, message: issue.message }];
    return faultsIn(inner).map(({ path, message }) => ({
      path: [...issue.path, ...path],
      message,
    }));
  });
}
