import { stringify } from 'csv-stringify/sync';

/** CSV in which a spreadsheet takes no cell for a formula. */
export function toCsv(rows: (string | number | undefined)[][]): string {
  return stringify(rows, {
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
  });
}
