import type { Classification } from '../../adapter';

export const READS: Classification = { permission: 'read', risks: [] };
export const ADDS: Classification = { permission: 'write', risks: [] };
export const SENDS: Classification = { permission: 'write', risks: ['sends'] };
export const OVERWRITES: Classification = { permission: 'write', risks: ['destructive'] };
