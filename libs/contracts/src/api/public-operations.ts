import * as agents from '../workspace/operations/agents';
import * as approvals from '../approval/operations/approvals';
import * as apps from '../policy/operations/apps';
import * as autonomy from '../policy/operations/autonomy';
import * as billing from '../billing/operations/billing';
import * as bus from '../gateway/operations/bus';
import * as calls from '../gateway/operations/calls';
import * as config from '../config/operations/apply';
import * as configExport from '../config/operations/export';
import * as connections from '../connector/operations/connections';
import * as consents from '../workspace/operations/consents';
import * as documents from '../connector/operations/documents';
import * as github from '../connector/operations/github';
import * as guide from '../guide-generator/operations/guide';
import * as jira from '../connector/operations/jira';
import * as monid from '../billing/operations/monid';
import * as notifications from '../approval/operations/notifications';
import type { PublicOperation } from '../operation/operation';
import * as people from '../workspace/operations/people';
import * as policy from '../policy/operations/policy';
import * as record from '../audit/operations/activity';
import * as recordKeeping from '../audit/operations/retention-and-export';
import * as replay from '../policy/operations/replay';
import * as signIn from '../workspace/operations/sign-in';
import * as secrets from '../connector/operations/secrets';
import * as signIns from '../connector/operations/sign-ins';
import * as triggers from '../trigger/operations/triggers';
import * as workflows from '../trigger/operations/workflows';
import * as workspaces from '../workspace/operations/workspaces';
import * as writeUps from '../guide-generator/operations/write-ups';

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
