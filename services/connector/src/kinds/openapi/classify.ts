import { classifyTool, type Classification, type ToolDefinition } from '../../adapter';
import { planOf } from './plan';

/** The method is a floor: the name can raise the permission that it implies, and never lower it. */
export function classifyOperation(definition: ToolDefinition): Classification {
  const { method } = planOf(definition);
  // In `PostCustomers`, "post" is the method, and no post on social media.
  const name =
    method === 'POST'
      ? definition.name.replace(/^(?:[Pp]ost|POST)(?![a-z])/, 'create_')
      : definition.name;
  return classifyTool({ ...definition, name }, method === 'DELETE' ? { permission: 'delete' } : {});
}
