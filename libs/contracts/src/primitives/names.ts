import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../json/json';

export const Id = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/,
    'Use up to 64 letters, digits, "_" or "-", starting with a letter or digit',
  );

/** Starts each of the connection's tool names, so it must leave those unambiguous. */
export const ConnectionId = z
  .string()
  .regex(
    /^(?!.*__)[A-Za-z][A-Za-z0-9_-]{0,31}(?<!_)$/,
    'Use up to 32 letters, digits, "-" or single "_", starting with a letter and not ending in "_"',
  )
  .regex(/^(?!core(_|$)|monid$)/, '"core", "core_…" and "monid" are kept for Toolgate’s own tools');

export const Name = z.string().trim().min(1).max(200);
export const ToolName = z.string().min(1).max(200);
export const UpstreamName = z.string().min(1).max(256);
export const Time = z.iso.datetime({ offset: true });

/** Passed on as it is: a copy would lose keys such as `__proto__`. */
export const AnyObject = z
  .custom<JsonObject>(isJsonObject, 'Expected a JSON object')
  .meta({ type: 'object', additionalProperties: true });

/** The input of an operation that names one thing. */
export const ById = z.strictObject({ id: Id });
