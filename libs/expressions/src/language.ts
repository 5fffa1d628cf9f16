import { Environment } from '@marcbachmann/cel-js';

type Numeric = number | bigint;

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

/**
 * Every JSON number is a double and `2` is an int, which plain CEL refuses to combine. These handlers
 * get only what has no exact result, such as a division by zero.
 */
function allowMixedNumbers(environment: Environment): void {
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const handler = (left: Numeric, right: Numeric): number => apply(Number(left), Number(right));
    environment.registerOperator(`double ${operator} int: double`, handler);
    environment.registerOperator(`int ${operator} double: double`, handler);
  }
  environment.registerOperator('double % double', (left: number, right: number) => left % right);
  environment.registerOperator(
    'double == int',
    (left: number, right: bigint) => left === Number(right),
  );
}

/** CEL as it is everywhere in Toolgate, with no variables yet. */
export function newLanguage(): Environment {
  const language = new Environment({
    homogeneousAggregateLiterals: false,
    enableOptionalTypes: true,
    limits: { maxAstNodes: 500, maxDepth: 32 },
  });
  allowMixedNumbers(language);
  return language;
}
