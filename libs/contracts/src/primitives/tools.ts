import { z } from 'zod';

export const Permission = z.enum(['read', 'write', 'delete', 'spending']);
export type Permission = z.infer<typeof Permission>;

export const Risk = z.enum(['destructive', 'money', 'publishes', 'pauses', 'sends', 'social_post']);
export type Risk = z.infer<typeof Risk>;

export const EmailKind = z.enum(['general', 'reply', 'marketing', 'billing', 'invitation']);
export type EmailKind = z.infer<typeof EmailKind>;

export const Mode = z.enum(['allow', 'needs_approval', 'blocked']);
export type Mode = z.infer<typeof Mode>;

export const Badge = z.enum(['official', 'third_party', 'not_verified']);
export type Badge = z.infer<typeof Badge>;

export const RateLimits = z.strictObject({
  per_minute: z.int().positive().optional().describe('Calls in 60 seconds.'),
  per_day: z.int().positive().optional().describe('Calls in 24 hours.'),
});
export type RateLimits = z.infer<typeof RateLimits>;
