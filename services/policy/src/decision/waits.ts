import { REPRESENT_LEVEL } from '@toolgate/contracts/primitives';
import { RISK_WORDS } from '@toolgate/wording';
import { personalSetting } from './access';
import type { WaitCheck } from './check';
import { autonomyFor, waitsForLevel } from './earned';
import { describeRule } from './rule-outcomes';

const risk: WaitCheck = {
  name: 'no_risk',
  setting: ({ tool }) => tool.settingOf('risks'),
  why: ({ tool: { risks } }) =>
    risks.length > 0
      ? `The tool ${risks.map((each) => RISK_WORDS[each]).join(' and ')}.`
      : undefined,
};

const workspaceMode: WaitCheck = {
  name: 'workspace_mode',
  setting: ({ tool }) => tool.settingOf('mode'),
  why: ({ tool }) =>
    tool.mode === 'needs_approval' ? 'The workspace asks for approval of this tool.' : undefined,
};

const personalMode: WaitCheck = {
  name: 'personal_mode',
  setting: (situation) => (situation.person ? personalSetting(situation) : 'people'),
  why: ({ personalMode: mode, personId }) =>
    mode === 'needs_approval' ? `${personId} asks for approval of this tool.` : undefined,
};

const rule: WaitCheck = {
  name: 'no_rule_asks',
  setting: ({ tool }) => tool.settingOf('rules'),
  why: (_situation, { asking }) => asking && `A rule asks for approval (${describeRule(asking)}).`,
};

const emailHold: WaitCheck = {
  name: 'email_hold',
  setting: () => 'workspace.email.hold',
  why: ({ workspace, tool }) =>
    tool.emailKind && workspace.email.hold ? 'The workspace holds every e-mail.' : undefined,
};

const level: WaitCheck = {
  name: 'level',
  setting(situation) {
    const { agent, tool } = situation;
    if (tool.paid) return `monid.endpoints.${tool.paid.id}.read_only`;
    return `agents.${agent.id}.${autonomyFor(situation) ? `autonomy.${tool.tool.name}` : 'level'}`;
  },
  why(situation) {
    const { agent, tool } = situation;
    if (tool.paid?.read_only) return undefined;
    if (tool.paid) return 'The paid endpoint is not ticked as only reading, so every call waits.';
    return waitsForLevel(situation) && !autonomyFor(situation)
      ? `The agent is at level ${agent.level}, and changes wait below level ${REPRESENT_LEVEL}.`
      : undefined;
  },
};

export const WAIT_CHECKS = [risk, workspaceMode, personalMode, rule, emailHold, level];
