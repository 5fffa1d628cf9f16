export interface Finding {
  level: 'ok' | 'warn' | 'fail';
  topic: string;
  /** For a fault: what is wrong, and what to do. */
  text: string;
}

export const ok = (topic: string, text: string): Finding => ({ level: 'ok', topic, text });
export const warn = (topic: string, text: string): Finding => ({ level: 'warn', topic, text });
export const fail = (topic: string, text: string): Finding => ({ level: 'fail', topic, text });

const GIGABYTE = 1e9;

export function judgeDisk(topic: string, freeBytes: number): Finding {
  const free = `${(freeBytes / GIGABYTE).toFixed(1)} GB is free`;
  if (freeBytes > 2 * GIGABYTE) return ok(topic, `${free}.`);
  const judge = freeBytes > GIGABYTE / 2 ? warn : fail;
  return judge(topic, `Only ${free}. Make room: calls are refused once the disk is full.`);
}
