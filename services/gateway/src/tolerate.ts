import { ToolgateError, type ErrorCode } from '@toolgate/contracts/errors';

/** For `.catch`: gives nothing in place of these refusals, and throws any other error again. */
export function tolerate(...codes: ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ToolgateError && codes.includes(error.problem.code))) throw error;
  };
}
