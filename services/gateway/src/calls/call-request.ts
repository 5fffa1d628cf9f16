import { CallRequest } from '@toolgate/contracts/calls';
import { z } from 'zod';

/** Every door reads a call with this. */
export const CompiledCallRequest = z.compile(CallRequest);
