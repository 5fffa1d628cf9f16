import type { ApprovalProof } from '@toolgate/contracts/calls';
import type { Connection, SignIn } from '@toolgate/contracts/connector';
import { parseExact, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { KeyOrigin, Mode } from '@toolgate/contracts/primitives';
import type { Agent, Consent, Person, Workspace } from '@toolgate/contracts/workspace';
import type { GovernedTool } from '../rulebook/governed-tool';

/** The settings that bear on one agent's use of one tool. What is absent does not exist. */
export interface Situation {
  workspace?: Workspace;
  agent?: Agent;
  /** The tools that the agent's team needs and lacks. */
  teamLacks: string[];
  /** Whom the call is made for, and that person if the workspace has them. */
  personId?: string;
  person?: Person;
  personalMode?: Mode;
  tool?: GovernedTool;
  /** Why the call has another permission than its tool, once `forThisCall` has found so. */
  whyTreated?: string;
  /** Looks up a sign-in to the tool's connection, if that has any. */
  signInOf?: (account: string) => SignIn | undefined;
  /** Looked up only if the call would use its person's own account. */
  consent?: Consent;
  /** Set when the tool is on the whitelist of a connection whose server has never answered. */
  unreadConnection?: Connection;
  /** The name is that of a paid endpoint, which Monid does not offer or is not connected for. */
  isUnofferedEndpoint?: boolean;
}

/** A situation whose workspace, agent and tool have been found. */
export type KnownSituation = Situation & Required<Pick<Situation, 'workspace' | 'agent' | 'tool'>>;

export interface ReachedLimit {
  setting: string;
  why: string;
  until: number;
}

/** The call itself, and what is true at the moment of deciding. */
export interface Attempt {
  args: JsonObject;
  argumentsJson: string;
  now: number;
  reachedLimit?: ReachedLimit;
  /** A person's approval, with that person if the workspace still has them. */
  approval?: {
    approved: ApprovalProof;
    approver?: Person;
    /** The call's agent or person was removed, and another has the id now. */
    isInherited?: boolean;
  };
  /**
   * Of the key that asks, with `FILE_KEY_ORIGIN` for the file's keys and for connected apps. With
   * `no_key`, consent is not checked: for trying settings, and for Toolgate's own look-ups.
   */
  key_origin: KeyOrigin | 'no_key';
}

/** Arguments as every check takes them, with all the digits that are sent. */
export function readArguments(argumentsJson: string): Pick<Attempt, 'args' | 'argumentsJson'> {
  return { args: parseExact(argumentsJson) as JsonObject, argumentsJson };
}

/** A call with no arguments, to check the settings alone. */
export function emptyCall(now: number): Attempt {
  return { args: {}, argumentsJson: '{}', now, key_origin: 'no_key' };
}

/** A call that no key makes, to try the settings with these arguments. */
export function trialCall(given: JsonObject, now: number): Attempt {
  return { ...emptyCall(now), ...readArguments(stringifyExact(given)) };
}
