export type { ASTNode } from '@marcbachmann/cel-js';
export { compileExpression, type Expression, type ExpressionKind } from './expression';
export { isWholeDecimal, TooManyDigits } from './fraction';
export { compareNumbers, fractionOf, isNumeric, LongNumber, type Numeric } from './numbers';
export { newLanguage } from './language';
export { schemaPattern, type Pattern } from './pattern';
export { holdsInEitherReading } from './readings';
export { OutOfTime, sizeOf, spend, TIME_LIMIT_MS, withTimeLimit } from './time-limit';
export { toCel } from './values';
