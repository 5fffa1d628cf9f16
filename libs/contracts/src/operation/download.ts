import { z } from 'zod';

/**
 * Makes an operation's route answer with a file. Its input takes `Cursor` and its output is
 * `FilePart`; the gateway asks for one part after another, as fast as the caller reads them.
 */
export interface Download {
  mediaType: string;
  filename: string;
}

export const Cursor = { cursor: z.string().max(400).optional().describe('Where to start.') };

export const FilePart = z.object({ text: z.string(), next_cursor: z.string().nullable() });
export type FilePart = z.infer<typeof FilePart>;
