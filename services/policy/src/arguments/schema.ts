import type { JsonObject } from '@toolgate/contracts/json';
import { describeProblem } from './schema-problem';
import { compileValidator } from './schema-validator';
import { OutOfTime, TIME_LIMIT_MS, TooManyDigits } from '@toolgate/expressions';

/** Gives the problem as a clause, such as `path is required`, or undefined if the arguments fit. */
export type ArgumentCheck = (args: JsonObject) => string | undefined;

/** Throws if the schema cannot be compiled. The check itself never throws. */
export function compileArgumentCheck(inputSchema: JsonObject): ArgumentCheck {
  const errorsOf = compileValidator(inputSchema);
  return (args) => {
    try {
      const errors = errorsOf(args);
      return errors ? describeProblem(errors, args) : undefined;
    } catch (error) {
      if (error instanceof TooManyDigits) return error.message;
      return error instanceof OutOfTime
        ? `the arguments could not be checked within ${TIME_LIMIT_MS} ms; send shorter or fewer values`
        : "the arguments could not be checked against this tool's schema";
    }
  };
}
