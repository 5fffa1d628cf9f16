import { BASE_CONFIG, startToolgate } from '../../shared/targets/toolgate';
import { measureImport } from './import-github';
import { measureCallers } from './many-callers';
import { measureSearch } from './search-documents';

export async function run(
  folder: string,
  part: string,
  { scale }: { scale: number },
): Promise<void> {
  const toolgate = await startToolgate(folder, BASE_CONFIG);
  const scaled = (count: number): number => Math.ceil((count * scale) / 100);
  if (part === 'search') await measureSearch(toolgate);
  else if (part === 'sessions') await measureCallers(toolgate, scaled);
  else await measureImport(toolgate, folder);
}
