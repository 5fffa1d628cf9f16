import { ErrorCode } from '@toolgate/contracts/errors';
import { blocks } from '../text/markdown';
import { errorList } from '../text/phrases';
import type { Page } from './page';

export const ERRORS_PAGE: Page = {
  id: 'errors',
  title: 'Errors and What to Do Next',
  about: 'Every refusal and failure, with its next step.',
  write: () =>
    blocks(
      'Each error has a `code`, a `why` and a `next_step`. Tell your person what was refused and ' +
        'why. Never pretend that it ran, and never try to reach the same end another way. If the ' +
        'refusal looks wrong, offer a write-up with `core_write_up`.',
      errorList(ErrorCode.options),
    ),
};
