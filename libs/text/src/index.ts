export { toCsv } from './csv';
export { parseJsonText } from './json-body';
export { hasUnspaced, UNSPACED, wordsInRun } from './unspaced-text';
export { toUtf8 } from './utf8';
