/** Says what keeps the process from doing its work, if anything does. */
export type ReadinessCheck = () => string | undefined;

export function faultsOf(checks: ReadinessCheck[]): string[] {
  return checks.flatMap((check) => check() ?? []);
}

export function unless(isWell: () => boolean, fault: string): ReadinessCheck {
  return () => (isWell() ? undefined : fault);
}
