import css from '@eslint/css';
import js from '@eslint/js';
import baseline from 'eslint-plugin-baseline-js';
import esX from 'eslint-plugin-es-x';
import vue from 'eslint-plugin-vue';
import globals from 'globals';

const SCRIPTS = ['**/*.js', '**/*.vue'];

// docs/serving.md names the oldest browsers that follow from these. A page may use what all
// browsers had by the end of its `year`, and the later CSS that is listed.
const APP = {
  folders: ['server/views', 'server/assets'],
  year: 2022,
  edition: 2022, // of JavaScript
  laterCss: {
    allowAtRules: ['container'],
    allowUnits: ['cqw', 'cqh', 'cqi', 'cqb', 'cqmin', 'cqmax'],
    allowSelectors: ['has'],
    allowProperties: [
      ...['container', 'container-type', 'container-name'],
      ...['accent-color', 'outline', 'overflow-clip-margin'], // no harm where they are ignored
      'user-select', // with -webkit-user-select beside it, for Safari
    ],
    allowPropertyValues: {'font-family': ['ui-monospace']},
  },
};
const CLASS_PAGES = {
  folders: ['server/rooms/static', 'server/shared_js'],
  year: 2020,
  edition: 2021, // of JavaScript
  laterCss: {
    allowUnits: ['dvh'], // after a line with vh
    allowSelectors: ['is', 'focus-visible'],
    allowProperties: ['aspect-ratio', 'outline'],
    allowPropertyValues: {'overflow-wrap': ['anywhere'], 'word-break': ['break-word']}, // either
  },
};
const OLD_ENOUGH = ['url', 'devicepixelratio']; // only details that we do not use came late
const USED_ONLY_IF_PRESENT = ['user-activation', 'vibration'];

// The Baseline rule cannot tell an array from anything else, and does not read Vue's templates.
// So methods that JavaScript has gained since, such as `toSorted`, are refused by their names.
function callsNewerThan(edition) {
  const names = Object.keys(esX.configs[`flat/restrict-to-es${edition}`].rules)
    .map(rule => rule.match(/no-(?:array|string|set|map)-prototype-(\w+)/)?.[1])
    .filter(Boolean);
  return {
    selector: `CallExpression[callee.property.name=/^(${names.join('|')})$/i]`,
    message: `This method came after ES${edition}, so our oldest browsers lack it.`,
  };
}

const LATE_IN_SAFARI = {
  selector: 'StaticBlock, Literal[regex.pattern=/[(][?]<[=!]/]',
  message: 'Safari has static blocks and lookbehind only from 16.4.',
};

function oldBrowserRules({folders, year, edition, laterCss}) {
  const refused = ['error', callsNewerThan(edition), LATE_IN_SAFARI];
  const scripts = {
    files: folders.map(folder => `${folder}/**/*.{js,vue}`),
    languageOptions: {ecmaVersion: edition},
    plugins: {baseline},
    rules: {
      'baseline/use-baseline': [
        'error',
        {
          available: year,
          includeWebApis: {preset: 'auto'},
          includeJsBuiltins: {preset: 'auto'},
          ignoreFeatures: [...OLD_ENOUGH, ...USED_ONLY_IF_PRESENT],
        },
      ],
      'no-restricted-syntax': refused,
      'vue/no-restricted-syntax': refused,
    },
  };
  const styles = {
    files: folders.map(folder => `${folder}/**/*.css`),
    language: 'css/css',
    plugins: {css},
    rules: {'css/use-baseline': ['error', {available: year, ...laterCss}]},
  };
  return [scripts, styles];
}

export default [
  ...[js.configs.recommended, ...vue.configs['flat/vue2-essential']].map(config => ({
    files: SCRIPTS,
    ...config,
  })),
  {
    files: SCRIPTS,
    languageOptions: {globals: {...globals.browser, module: 'writable'}},
    rules: {
      'vue/multi-word-component-names': 'off', // each is registered as dl-NAME
      'vue/no-v-html': 'error', // users' text stays text
      'no-restricted-properties': ['error', {property: 'innerHTML'}],
      eqeqeq: 'error',
    },
  },
  ...oldBrowserRules(APP),
  ...oldBrowserRules(CLASS_PAGES),
];
