import { CallRequest } from '@toolgate/contracts/calls';
import { asJsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';

/** Every door reads a call with this. */
export const CompiledCallRequest = z.compile(CallRequest);

export function argumentsOfRequest(body: unknown): unknown {
  return asJsonObject(body).arguments;
}
