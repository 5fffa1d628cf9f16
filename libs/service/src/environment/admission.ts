import { z } from 'zod';

const Count = z.coerce.number().int().min(1);

export const AdmissionEnvironment = z.object({
  TOOLGATE_MAX_CALLS_PER_SECOND: Count.default(100_000).describe(
    'Calls that one gateway takes in a second. Past this or the next two, it answers 503.',
  ),
  TOOLGATE_MAX_OPEN_CALLS: Count.default(10_000).describe('Calls that one gateway holds at once.'),
  TOOLGATE_MAX_OPEN_MIB: Count.default(256).describe('The size of those calls’ arguments.'),
  TOOLGATE_AGENT_SHARE_PERCENT: Count.max(100)
    .default(50)
    .describe('How much of each of those three limits one agent may use. Past it, it gets 429.'),
});

export interface AdmissionLimits {
  callsPerSecond: number;
  openCalls: number;
  openBytes: number;
}

export interface AdmissionSettings {
  gateway: AdmissionLimits;
  agent: AdmissionLimits;
}

export function admissionSettings(env: z.infer<typeof AdmissionEnvironment>): AdmissionSettings {
  const limitsAt = (percent: number): AdmissionLimits => ({
    callsPerSecond: Math.ceil((env.TOOLGATE_MAX_CALLS_PER_SECOND * percent) / 100),
    openCalls: Math.ceil((env.TOOLGATE_MAX_OPEN_CALLS * percent) / 100),
    openBytes: Math.ceil((env.TOOLGATE_MAX_OPEN_MIB * 2 ** 20 * percent) / 100),
  });
  return { gateway: limitsAt(100), agent: limitsAt(env.TOOLGATE_AGENT_SHARE_PERCENT) };
}
