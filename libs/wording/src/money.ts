import { MICROS_PER_DOLLAR } from '@toolgate/contracts/primitives';

/** Such as `$0.50` or `$0.00015`. */
export function formatMicros(micros: number): string {
  const digits = (Math.abs(micros) / MICROS_PER_DOLLAR).toFixed(6).replace(/0{1,4}$/, '');
  return `${micros < 0 ? '-' : ''}$${digits}`;
}
