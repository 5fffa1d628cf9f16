import * as approval from '../approval';
import * as audit from '../audit';
import * as billing from '../billing';
import * as config from '../config';
import * as connector from '../connector';
import * as gateway from '../gateway';
import * as guideGenerator from '../guide-generator';
import type { Operation, PublicOperation } from '../operation/operation';
import * as policy from '../policy';
import * as trigger from '../trigger';
import * as workspace from '../workspace';

/** The entries that define operations. */
const ENTRIES = [
  approval,
  audit,
  billing,
  config,
  connector,
  gateway,
  guideGenerator,
  policy,
  trigger,
  workspace,
] as const;

type ExportOf<Entry> = Entry extends unknown ? Entry[keyof Entry] : never;

/** The definition of each exported operation, by its name. */
export type Operations = {
  [Of in Extract<ExportOf<(typeof ENTRIES)[number]>, Operation> as Of['name']]: Of;
};

const addressOf = ({ route }: PublicOperation): string => `${route.path} ${route.method}`;

/**
 * Every exported operation that has a route, by path. `{` sorts after every letter, so a router
 * that takes the first match tries `/activity/summary` before `/activity/{id}`.
 */
export const PUBLIC_OPERATIONS: PublicOperation[] = ENTRIES.flatMap<unknown>(Object.values)
  .filter((exported): exported is PublicOperation => Boolean((exported as PublicOperation).route))
  .sort((left, right) => (addressOf(left) < addressOf(right) ? -1 : 1));
