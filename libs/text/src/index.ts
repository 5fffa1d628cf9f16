export { toCsv } from './csv';
export { parseJsonText } from './json-body';
export { hasUnspaced, UNSPACED, wordsInRun } from './unspaced-text';
