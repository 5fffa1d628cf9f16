// For the benchmarks in load-tests, which fill a ledger. The product does not import it.
export { LedgerBatch, type Stored } from './ledger/batch';
export { emptyAccount, idIn, type Account } from './ledger/documents';
