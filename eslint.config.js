import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import reactHooks from 'eslint-plugin-react-hooks';
import typescript from 'typescript-eslint';

const LIBRARIES = ['type:library'];

// Under Nx, a project loads only its own types. A run over everything loads them all, once.
const TYPES = process.env.NX_TASK_TARGET_PROJECT
  ? { projectService: true }
  : { project: ['tsconfig.json', 'apps/console/tsconfig.json'] };

function boundaries(alsoAllowed) {
  const allow = (sourceTag, tags) => ({
    sourceTag,
    onlyDependOnLibsWithTags: [...tags, ...alsoAllowed],
  });
  return [
    'error',
    {
      // The command loads a subcommand's code only when it is run.
      checkDynamicDependenciesExceptions: ['@toolgate/*'],
      ignoredCircularDependencies: [['testing', '*']],
      depConstraints: [
        allow('type:library', LIBRARIES),
        allow('type:testing', [...LIBRARIES, 'type:testing']),
        allow('type:service', LIBRARIES),
        allow('type:deployment', [...LIBRARIES, 'type:service']),
        allow('type:script', LIBRARIES),
        allow('type:load-test', [...LIBRARIES, 'type:testing', 'type:service']),
      ],
    },
  ];
}

const CONNECTOR = 'services/connector/src';

function refuseImports(files, regex, message) {
  return {
    files,
    rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
  };
}

/** For the files that lie `depth` folders below their kind's own. */
function kindBoundary(depth) {
  return refuseImports(
    [`${CONNECTOR}/kinds/*/${'*/'.repeat(depth)}*.ts`],
    String.raw`^(\.\./){${depth + 1}}(?!shared/|\.\./adapter$)`,
    'A kind imports only its own files, kinds/shared and the entry of adapter/.',
  );
}

export default typescript.config(
  { ignores: ['**/dist', '.nx', '.toolgate'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': boundaries([]),
      // Express knows an error handler by its fourth parameter.
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, argsIgnorePattern: '^_next$' },
      ],
      eqeqeq: 'error',
    },
  },
  {
    files: [
      '**/src/**/*.{ts,tsx}',
      'load-tests/{bench,chaos,k6,shared}/**/*.ts',
      'scripts/**/*.ts',
    ],
    languageOptions: { parserOptions: TYPES },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['apps/console/src/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['**/test/**'],
    rules: { '@nx/enforce-module-boundaries': boundaries(['type:testing']) },
  },
  {
    ...refuseImports(
      [`${CONNECTOR}/**`],
      '/kinds(/|$)',
      'The core knows a kind only as an adapter.',
    ),
    ignores: [`${CONNECTOR}/{index,migrations}.ts`, `${CONNECTOR}/kinds/**`],
  },
  [0, 1, 2].map(kindBoundary),
  refuseImports(
    ['apps/toolgate/src/**'],
    '^@toolgate/[^/]+/internals$',
    'A service’s internals are for the benchmarks alone.',
  ),
  // They import the client by its name, as its users do.
  { files: ['libs/client/examples/**'], rules: { '@nx/enforce-module-boundaries': 'off' } },
  {
    files: ['**/*.mjs', '*.js'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
);
