export const MIB = 1024 * 1024;

export const MAX_RESULT_BYTES = 64 * MIB;

export const MAX_TOOLS = 10_000;
export const MAX_TOOL_LIST_CHARACTERS = 32 * MIB;
