// The name that the module has in k6 1.2.
declare module 'k6/experimental/websockets' {
  export * from 'k6/websockets';
}
