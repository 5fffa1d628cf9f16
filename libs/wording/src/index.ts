// Text for people and agents that more than one service or app shows. Browsers load it, so no zod.
export * from './calls';
export * from './invisible-characters';
export * from './money';
export * from './replay';
export * from './typos';
