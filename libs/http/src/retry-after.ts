import { SECOND_MS } from '@toolgate/contracts/primitives';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const MONTH = `(?<month>${MONTHS.join('|')})`;
const TIME = '(?<hour>[01]\\d|2[0-3]):(?<minute>[0-5]\\d):(?<second>[0-5]\\d|60)';

/** RFC 9110 has whole seconds only, but some vendors send "2.0" or "0.5". */
const SECONDS = /^\d+(\.\d+)?$/;

/** RFC 9110's three forms, all in UTC. `Date.parse` would also take "-1", and use the local zone. */
const HTTP_DATES = [
  `[A-Z][a-z]{2}, (?<day>\\d\\d) ${MONTH} (?<year>\\d{4}) ${TIME} GMT`,
  `[A-Z][a-z]+day, (?<day>\\d\\d)-${MONTH}-(?<year>\\d\\d) ${TIME} GMT`,
  `[A-Z][a-z]{2} ${MONTH} (?<day>[ \\d]\\d) ${TIME} (?<year>\\d{4})`,
].map((form) => new RegExp(`^${form}$`));

/** A year of two digits is the latest one that is at most 50 years ahead. */
function fullYearOf(year: string, now: number): number {
  if (year.length > 2) return Number(year);
  const latest = new Date(now).getUTCFullYear() + 50;
  return latest - ((latest - Number(year)) % 100);
}

function parseHttpDate(text: string, now: number): number | undefined {
  const parts = HTTP_DATES.map((form) => form.exec(text)?.groups).find(Boolean);
  if (parts === undefined) return undefined;
  const { year = '', month = '', day, hour, minute, second } = parts;
  const midnight = Date.UTC(fullYearOf(year, now), MONTHS.indexOf(month), Number(day));
  if (new Date(midnight).getUTCDate() !== Number(day)) return undefined;
  return midnight + (Number(hour) * 3600 + Number(minute) * 60 + Number(second)) * SECOND_MS;
}

/** The wait that `Retry-After` asks for, in seconds or as a date. A past date asks for 0. */
export function parseRetryAfterMs(header: unknown, now: number, maxMs: number): number | undefined {
  if (typeof header !== 'string') return undefined;
  const text = header.trim();
  const at = SECONDS.test(text) ? now + Number(text) * SECOND_MS : parseHttpDate(text, now);
  return at === undefined ? undefined : Math.min(Math.max(at - now, 0), maxMs);
}
