import type { ModelSetup } from '@toolgate/contracts/connector';
import { z } from 'zod';
import { CallFailure, fixedTool, type FixedTool, type HttpClient } from '../../adapter';
import { addressAt, providerAdapter, providerRefusal } from '../shared/key-provider';

const API_VERSION = '2026-10-21';
const OVERLOADED = 529;
const Text = z.string().max(1_000_000).regex(/\S/);

interface Message {
  model: string;
  content: { type: string; text?: string }[];
  stop_reason: string | null;
  usage: { input_tokens: number; output_tokens: number };
}

function modelTool(client: HttpClient, setup: ModelSetup): FixedTool {
  return fixedTool({
    name: 'generate_text',
    description: `Ask the language model ${setup.model}. It remembers nothing and has no tools.`,
    input: z.strictObject({
      prompt: Text,
      system: Text.optional().describe('Instructions on how to answer.'),
      max_tokens: z.int().min(1).max(setup.max_tokens).default(setup.max_tokens),
    }),
    // The provider charges for each request, so it must never be repeated as a read may be.
    classification: { permission: 'spending', risks: [] },
    async run({ prompt, system, max_tokens }, call) {
      const messages = [{ role: 'user', content: prompt }];
      const json = { model: setup.model, max_tokens, system, messages };
      const path = addressAt(setup, '/v1/messages');
      const reply = await client.send({ method: 'POST', path, json }, call);
      if (reply.status !== 200) {
        const refusal = providerRefusal(reply, 'message');
        if (reply.status !== OVERLOADED) throw refusal;
        throw new CallFailure({ ...refusal.failure, kind: 'rejected' });
      }
      const { model, content, stop_reason, usage } = reply.json<Message>();
      const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('');
      const { input_tokens, output_tokens } = usage;
      return { text, model, stop_reason, usage: { input_tokens, output_tokens } };
    },
  });
}

/** Anthropic's Messages API. */
export const modelAdapter = providerAdapter<ModelSetup>({
  host: 'api.anthropic.com',
  headers: (key) => ({ authorization: `Bearer ${key}`, 'anthropic-version': API_VERSION }),
  tool: modelTool,
});
