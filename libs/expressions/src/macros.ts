// What `rewrite.ts` wraps around the parts of an expression. See "Custom macros" in cel-js's README.

import {
  EvaluationError,
  type ASTNode,
  type Environment,
  type TypeDeclaration,
} from '@marcbachmann/cel-js';
import { countBuilt } from './cost';
import { exactOperatorFor, type Operator } from './exact-operators';
import { Fraction } from './fraction';
import { doubleOf, LongNumber } from './numbers';
import { linearPattern } from './pattern';
import { operandsOf, textOf, write } from './syntax';

interface Checker {
  check(node: ASTNode, scope: unknown): TypeDeclaration;
}

interface Evaluator {
  run(node: ASTNode, scope: unknown): unknown;
}

/** Given the wrapped node once, it says how to get that node's value. */
type Macro = (
  node: ASTNode,
  language: Environment,
) => (evaluator: Evaluator, scope: unknown) => unknown;

/** The library's own operator or function, for operands that have been evaluated already. */
function builtInFor(node: ASTNode, language: Environment): Operator {
  const [first] = operandsOf(node);
  const evaluate = language.parse(write(node, (part) => (part === first ? 'left' : 'right')));
  // Now, since the time limit could cut off the check that a first evaluation makes.
  evaluate.check();
  return (left, right) => {
    try {
      return evaluate({ left, right });
    } catch (error) {
      if (!(error instanceof EvaluationError && error.node)) throw error;
      throw new EvaluationError({ code: error.code, message: error.summary, node });
    }
  };
}

const exact: Macro = (node, language) => {
  const [first, second] = operandsOf(node) as [ASTNode, ASTNode?];
  const operator = exactOperatorFor(node) as Operator;
  const builtIn = builtInFor(node, language);
  return (evaluator, scope) => {
    const left = evaluator.run(first, scope);
    const right = second && evaluator.run(second, scope);
    const result = operator(left, right);
    return result === undefined ? builtIn(left, right) : result;
  };
};

/** A literal as it is written, where the library would round it. */
const allDigits: Macro = (literal) => {
  const value = doubleOf(Fraction.ofDecimal(textOf(literal)));
  return () => value;
};

/** CEL specifies RE2 for `matches`, and cel-js would use JavaScript's backtracking expressions. */
const linear: Macro = (node) => {
  const [receiver, source] = operandsOf(node) as [ASTNode, ASTNode?];
  if (source?.op !== 'value' || typeof source.args !== 'string') {
    throw new Error('matches() takes its pattern as text in quotes');
  }
  const pattern = linearPattern(source.args);
  return (evaluator, scope) => {
    const text = evaluator.run(receiver, scope);
    if (typeof text !== 'string') throw new TypeError('Only text can be matched.');
    return pattern.test(text);
  };
};

const counted: Macro = (node) => (evaluator, scope) => countBuilt(evaluator.run(node, scope));

const MACROS = { exact, allDigits, linear, counted };

export type Wrapper = keyof typeof MACROS | 'anyDouble';

function addMacro(language: Environment, name: string, macro: Macro): void {
  language.registerFunction(`${name}(ast): dyn`, ({ args: [node] }: { args: [ASTNode] }) => {
    let valueOf: ReturnType<Macro>;
    return {
      typeCheck(checker: Checker, _macro: unknown, scope: unknown): TypeDeclaration {
        // Not sooner: a macro may parse, which would derail the parse that is under way.
        valueOf = macro(node, language);
        return checker.check(node, scope);
      },
      evaluate: (evaluator: Evaluator, _macro: unknown, scope: unknown) =>
        valueOf(evaluator, scope),
    };
  });
}

function extend(base: Environment): Environment {
  const language = base
    // The user's text has met the limits and named only known variables.
    .clone({ unlistedVariablesAreDyn: true, limits: { maxAstNodes: Infinity, maxDepth: Infinity } })
    .registerType('LongNumber', { ctor: LongNumber, fields: {} })
    .registerFunction('string(LongNumber): string', (value: LongNumber) => value.toString())
    // A loop or a list that was checked to hold doubles would refuse a `LongNumber`.
    .registerFunction('anyDouble(dyn): dyn', (value: unknown) => value);
  for (const [name, macro] of Object.entries(MACROS)) addMacro(language, name, macro);
  return language;
}

const extended = new WeakMap<Environment, Environment>();

/** The language in which rewritten expressions run. Nothing can be added to `base` afterwards. */
export function withMacros(base: Environment): Environment {
  const language = extended.get(base) ?? extend(base);
  extended.set(base, language);
  return language;
}
