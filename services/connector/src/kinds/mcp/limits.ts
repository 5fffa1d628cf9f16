import { MAX_RESULT_BYTES, MIB } from '../../adapter';

/** A result of the largest size, with room for the JSON-RPC members around it. */
export const MAX_MESSAGE_BYTES = MAX_RESULT_BYTES + 4096;

/** How much may wait for a server that is not reading its standard input. */
export const MAX_UNWRITTEN_CHARACTERS = 128 * MIB;

export const MAX_TOOL_PAGES = 1000;
export const MAX_DEFINITION_DEPTH = 128;
