export { toCsv } from './csv';
export { parseJsonText } from './json-body';
export { hasUnspaced, UNSPACED, wordsInRun } from './unspaced-text';
export { copyOf, free, fromUtf8, toUtf8 } from './utf8';
