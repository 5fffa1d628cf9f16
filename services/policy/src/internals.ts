// For the benchmarks in load-tests, which run these without a server. The product does not import it.
export { findPersonalData } from './arguments/personal-data';
export { compileRule } from './arguments/rule';
export { compileArgumentCheck } from './arguments/schema';
export { CLEAN_RUN, RECORD_DAYS, RECORD_PROPOSALS, weigh } from './autonomy/evidence';
export { decide } from './decision/decide';
export { emptyCall } from './decision/situation';
export { reachOf } from './rulebook/reach';
export { Rulebook, RULEBOOK_KINDS } from './rulebook/rulebook';
