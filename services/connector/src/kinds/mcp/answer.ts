import { SERVER_INFO_META_KEY } from '@modelcontextprotocol/client';
import { isJsonObject, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import {
  errored,
  failureOfRpcError,
  lost,
  MAX_RESULT_BYTES,
  NEEDS_INPUT,
  TOO_DEEP,
  tooLarge,
  type Failure,
  type UpstreamAnswer,
} from '../../adapter';
import type { Outcome } from './channel';

const MAX_BYTES_PER_CHARACTER = 3;

export type Completion = { kind: 'complete'; result: JsonObject } | Failure;

/** The finished result of a request of either generation, or why there is none. */
export function completionOf(outcome: Outcome): Completion {
  if (outcome.kind === 'delivered') return lost('The server sent no answer.');
  if (outcome.kind !== 'reply') return outcome;

  const { result, error } = outcome.reply;
  if (error !== undefined && error !== null) return failureOfRpcError(error);
  if (!isJsonObject(result)) {
    return lost('The server answered with something that is not a result.');
  }
  if (result.resultType === 'input_required') return errored(NEEDS_INPUT);
  if (isTask(result)) {
    return lost('The server started a background task, which Toolgate cannot follow to its end.');
  }
  if (result.resultType !== undefined && result.resultType !== 'complete') {
    return lost('The server answered with a type of result that Toolgate does not know.');
  }
  return { kind: 'complete', result };
}

export function answerOf(outcome: Outcome): UpstreamAnswer {
  const completion = completionOf(outcome);
  if (completion.kind !== 'complete') return completion;

  let resultJson: string;
  try {
    resultJson = stringifyExact(withoutProtocolMembers(completion.result));
  } catch {
    return lost(TOO_DEEP);
  }
  const mayBeTooLarge = resultJson.length * MAX_BYTES_PER_CHARACTER > MAX_RESULT_BYTES;
  if (mayBeTooLarge && Buffer.byteLength(resultJson) > MAX_RESULT_BYTES) return tooLarge();
  return { kind: 'result', resultJson, isError: completion.result.isError === true };
}

function isTask({ resultType, task, content }: JsonObject): boolean {
  return resultType === 'task' || (content === undefined && isJsonObject(task) && 'taskId' in task);
}

function withoutProtocolMembers(result: JsonObject): JsonObject {
  if (result.resultType === undefined) return result;
  const { resultType, ...own } = result;
  if (isJsonObject(own._meta) && SERVER_INFO_META_KEY in own._meta) {
    const { [SERVER_INFO_META_KEY]: serverInfo, ...meta } = own._meta;
    own._meta = Object.keys(meta).length > 0 ? meta : undefined;
  }
  return own;
}
