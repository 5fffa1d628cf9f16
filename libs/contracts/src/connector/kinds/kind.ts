import type { z } from 'zod';

export interface KindDefinition<File, Api, Replacement> {
  /** Its set-up in the configuration file. */
  file: File;
  /** Its set-up through the API, where that may say less than the file. */
  api: Api;
  /** Its set-up in place of a connection's present one, where that may leave more out. */
  replacement: Replacement;
  /** The fields of its set-up that hold no secret. An export withholds the text of any other. */
  plainFields?: string[];
  /** Its set-up keeps calls to some projects or the like, so only an owner may replace it. */
  hasReach?: boolean;
}

export function connectionKind<
  File extends z.ZodType,
  Api extends z.ZodType = File,
  Replacement extends z.ZodType = Api,
>(
  definition: Partial<KindDefinition<File, Api, Replacement>> & { file: File },
): KindDefinition<File, Api, Replacement> {
  const { file, api = file, replacement = api } = definition;
  return { ...definition, api: api as Api, replacement: replacement as Replacement };
}
