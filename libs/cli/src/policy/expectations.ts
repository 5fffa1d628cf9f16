import { readFile } from 'node:fs/promises';
import { ToolDefinitions } from '@toolgate/contracts/config';
import type { Tool } from '@toolgate/contracts/connector';
import { ErrorCode } from '@toolgate/contracts/errors';
import { VerdictName } from '@toolgate/contracts/policy';
import { AnyObject, Id, ToolName } from '@toolgate/contracts/primitives';
import { z } from 'zod';
import { parseDocument } from '../config/parse';
import { readText } from '../read-text';
import { UsageError } from '../usage-error';

const Expectation = z.strictObject({
  name: z.string().optional(),
  agent: Id,
  on_behalf_of: Id.optional(),
  tool: ToolName,
  arguments: AnyObject.optional(),
  expect: VerdictName,
  code: ErrorCode.optional(),
});
export type Expectation = z.infer<typeof Expectation>;

const Expectations = z.strictObject({ tests: z.array(Expectation).min(1) });

export async function readExpectations(file: string): Promise<Expectation[]> {
  return parseDocument(await readText(file), Expectations, { file, variables: process.env }).tests;
}

export async function readToolDefinitions(file: string): Promise<Tool[]> {
  const rewrite = `Write it with: toolgate export --tools ${file}`;
  try {
    return ToolDefinitions.parse(JSON.parse(new TextDecoder().decode(await readFile(file)))).tools;
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const fault = isMissing ? 'There is no such file' : 'It is not a file of tool definitions';
    throw new UsageError(`Cannot read ${file}. ${fault}. ${rewrite}`);
  }
}
