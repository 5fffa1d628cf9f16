import { z } from 'zod';

export const KnowledgeBaseSetup = z.strictObject({}).describe('It needs no settings.');
export type KnowledgeBaseSetup = z.infer<typeof KnowledgeBaseSetup>;
