import * as agents from './agents';
import * as approvals from './approvals';
import * as apps from './apps';
import * as autonomy from './autonomy';
import * as billing from './billing';
import * as bus from './bus';
import * as calls from './calls';
import * as config from './config';
import * as configExport from './config-export';
import * as connections from './connections';
import * as consents from './consents';
import * as documents from './documents';
import * as github from './github';
import * as guide from './guide';
import * as jira from './jira';
import * as monid from './monid';
import * as notifications from './notifications';
import type { PublicOperation } from './operation';
import * as people from './people';
import * as policy from './policy';
import * as record from './record';
import * as recordKeeping from './record-keeping';
import * as replay from './replay';
import * as signIn from './sign-in';
import * as secrets from './secrets';
import * as signIns from './connection-sign-ins';
import * as triggers from './triggers';
import * as workflows from './workflows';
import * as workspaces from './workspaces';
import * as writeUps from './write-ups';

export * from './agents';
export * from './approvals';
export * from './apps';
export * from './autonomy';
export * from './billing';
export * from './bus';
export * from './calls';
export * from './config';
export * from './config-export';
export * from './connections';
export * from './consents';
export * from './documents';
export * from './download';
export * from './github';
export * from './guide';
export * from './jira';
export * from './history';
export * from './monid';
export * from './notifications';
export * from './operation';
export * from './patch';
export * from './people';
export * from './policy';
export * from './record';
export * from './record-keeping';
export * from './replay';
export * from './sign-in';
export * from './sign-in-steps';
export * from './secrets';
export * from './status';
export * from './connection-sign-ins';
export * from './triggers';
export * from './versioned';
export * from './workflows';
export * from './workspaces';
export * from './write-ups';

const GROUPS = [
  calls,
  guide,
  writeUps,
  approvals,
  bus,
  record,
  recordKeeping,
  apps,
  connections,
  documents,
  signIns,
  github,
  jira,
  secrets,
  policy,
  replay,
  agents,
  autonomy,
  people,
  signIn,
  consents,
  billing,
  monid,
  triggers,
  workflows,
  notifications,
  workspaces,
  config,
  configExport,
];

/** `{` sorts after every letter, so `/activity/summary` comes before `/activity/{id}`. */
function byPath(left: PublicOperation, right: PublicOperation): number {
  return Number(left.route.path > right.route.path) - Number(left.route.path < right.route.path);
}

/** Every operation that has a route, as the reference and the command line list them. */
export const PUBLIC_OPERATIONS: PublicOperation[] = GROUPS.flatMap((group) =>
  Object.values<unknown>(group)
    .filter((exported): exported is PublicOperation => Boolean((exported as PublicOperation).route))
    .sort(byPath),
);

/** The same, for a router in which the first route that fits wins. */
export const ROUTING_ORDER = PUBLIC_OPERATIONS.toSorted(byPath);
