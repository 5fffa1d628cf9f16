import { z } from 'zod';

export const SavesWith = z
  .array(z.string())
  .optional()
  .describe('The arguments that tell this read to save a file. A call with one is a `write`.');
