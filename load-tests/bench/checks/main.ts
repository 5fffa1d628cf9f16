import { benchmarkDecision } from './decision';
import { benchmarkPersonalData } from './personal-data';
import { benchmarkSchemaAndRules } from './schema-and-rules';

export function run(): void {
  benchmarkDecision();
  benchmarkSchemaAndRules();
  benchmarkPersonalData();
}
