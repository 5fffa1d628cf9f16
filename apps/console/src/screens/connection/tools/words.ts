import type { Mode, Permission, Risk } from '@toolgate/contracts/primitives';

export const MODES: Record<Mode, string> = {
  allow: 'Always allow',
  needs_approval: 'Needs approval',
  blocked: 'Blocked',
};

export const TIGHTER_MODES = Object.entries(MODES).filter(([mode]) => mode !== 'allow');

export const PERMISSIONS: Record<Permission, string> = {
  read: 'Read',
  write: 'Write',
  delete: 'Delete',
  spending: 'Spending',
};

export const RISKS: Record<Risk, string> = {
  destructive: 'Destructive',
  money: 'Money',
  publishes: 'Publishes',
  pauses: 'Pauses',
  sends: 'Sends',
  social_post: 'Social post',
};
