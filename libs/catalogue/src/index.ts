export { entryOfKind } from './apps';
export { APPS, appAt, appNamed, appOfKind, needsPersonalData } from './catalogue';
export type { FormField, SetupForm } from './entry';
export { knowledgeOf, type Knowledge } from './knowledge';
export { PROVIDER_FIELDS } from './providers';
export { faultOfChoice, faultsOfApps, isConnectable, setupOfApp, type AppChoice } from './setup';
