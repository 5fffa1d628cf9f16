import * as approval from '../approval';
import * as audit from '../audit';
import * as billing from '../billing';
import * as config from '../config';
import * as connector from '../connector';
import * as gateway from '../gateway';
import * as guideGenerator from '../guide-generator';
import type { PublicOperation } from '../operation/operation';
import * as policy from '../policy';
import * as trigger from '../trigger';
import * as workspace from '../workspace';

/** The entries that define operations, by their names. */
export const OPERATION_ENTRIES = {
  approval,
  audit,
  billing,
  config,
  connector,
  gateway,
  'guide-generator': guideGenerator,
  policy,
  trigger,
  workspace,
};

const addressOf = ({ route }: PublicOperation): string => `${route.path} ${route.method}`;

/**
 * Every exported operation that has a route, by path. `{` sorts after every letter, so a router
 * that takes the first match tries `/activity/summary` before `/activity/{id}`.
 */
export const PUBLIC_OPERATIONS: PublicOperation[] = Object.values(OPERATION_ENTRIES)
  .flatMap((entry) => Object.values<unknown>(entry))
  .filter((exported): exported is PublicOperation => Boolean((exported as PublicOperation).route))
  .sort((left, right) => (addressOf(left) < addressOf(right) ? -1 : 1));
