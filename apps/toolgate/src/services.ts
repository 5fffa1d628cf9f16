import { approvalService } from '@toolgate/approval';
import { auditService } from '@toolgate/audit';
import { billingService } from '@toolgate/billing';
import { connectorService } from '@toolgate/connector';
import { gatewayService } from '@toolgate/gateway';
import { guideService } from '@toolgate/guide-generator';
import { policyService } from '@toolgate/policy';
import type { Service } from '@toolgate/service';
import { triggerService } from '@toolgate/trigger';
import { workspaceService } from '@toolgate/workspace';

/** In the order of starting: the activity log stands before any call, and the door opens last. */
export const SERVICES: Service[] = [
  auditService,
  workspaceService,
  policyService,
  approvalService,
  connectorService,
  billingService,
  guideService,
  triggerService,
  gatewayService,
];
