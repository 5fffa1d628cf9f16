import type { Offers, Workspace } from '@toolgate/contracts/workspace';

const EVERY_CONNECTION = 'connectors';

function whatUnlocks(feature: string, offers: Offers, workspace: Workspace): string | undefined {
  const planIndex = offers.plans.findIndex(({ features }) => features.includes(feature));
  const ownIndex = Math.max(
    0,
    offers.plans.findIndex(({ id }) => id === workspace.plan),
  );
  const modules = offers.modules.filter(({ features }) => features.includes(feature));
  const isInPlan = planIndex >= 0 && planIndex <= ownIndex;
  if (isInPlan || modules.some(({ id }) => workspace.modules.includes(id))) return undefined;

  const plan = offers.plans[planIndex];
  const ways = [
    ...(plan ? [`the ${plan.name} plan or a higher one`] : []),
    ...modules.map(({ name }) => `the ${name} module`),
  ];
  return ways.length > 0 ? ways.join(', or ') : undefined;
}

/** Says what a workspace lacks for a connection. A feature that nothing offers is not locked. */
export function planLockReason(
  requires: string[],
  offers: Offers | undefined,
  workspace: Workspace | undefined,
): string | undefined {
  if (offers === undefined || workspace === undefined) return undefined;
  const missing = [EVERY_CONNECTION, ...requires]
    .map((feature) => whatUnlocks(feature, offers, workspace))
    .filter((way) => way !== undefined);
  return missing.length > 0 ? `It needs ${[...new Set(missing)].join(' and ')}.` : undefined;
}
