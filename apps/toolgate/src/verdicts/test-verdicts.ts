import { dirname, join } from 'node:path';
import { loadPolicyReaders, print, type Expectation } from '@toolgate/cli';
import { judgeOffline, type OfflineJudge } from '@toolgate/policy';

export interface TestFlags {
  config: string;
  tools?: string;
}

const TOOLS_FILE = 'toolgate.tools.json';

/** A misspelt name is refused too, and must not pass for the refusal that was expected. */
const ONLY_BY_NAME: (string | undefined)[] = ['agent_off', 'unknown_tool'];

function faultOf(test: Expectation, judge: OfflineJudge): string | undefined {
  const got = judge(test);
  const code = got.verdict === 'refuse' ? got.error.code : undefined;
  const isAsExpected = got.verdict === test.expect && (test.code ?? code) === code;
  if (isAsExpected && test.code === undefined && ONLY_BY_NAME.includes(code)) {
    return `It is refused as ${code}, as a misspelt name would be. If that is meant, add "code: ${code}".`;
  }
  if (isAsExpected) return undefined;
  const said = (verdict: string, detail?: string): string =>
    detail ? `${verdict} (${detail})` : verdict;
  const why = got.verdict === 'refuse' ? got.error.why : got.verdict === 'wait' ? got.why : '';
  return `Expected ${said(test.expect, test.code)}, got ${said(got.verdict, code)}. ${why}`.trimEnd();
}

export async function testVerdicts(file: string, flags: TestFlags): Promise<void> {
  const { readExpectations, readProposedConfig, readToolDefinitions } = await loadPolicyReaders();
  const tests = await readExpectations(file);
  const config = await readProposedConfig(flags.config);
  const tools = await readToolDefinitions(flags.tools ?? join(dirname(flags.config), TOOLS_FILE));
  const judge = judgeOffline(config, tools);

  let failed = 0;
  for (const [index, test] of tests.entries()) {
    const fault = faultOf(test, judge);
    if (fault === undefined) continue;
    failed += 1;
    print(
      `Failed: tests[${index}], ${test.name ?? `${test.agent} calls ${test.tool}`}\n  ${fault}`,
    );
  }
  print(`${tests.length - failed} passed, ${failed} failed.`);
  process.exitCode = failed > 0 ? 1 : 0;
}
