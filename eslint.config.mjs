import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';

export default [
  js.configs.recommended,
  ...vue.configs['flat/vue2-essential'],
  {
    languageOptions: {globals: {...globals.browser, module: 'writable'}},
    rules: {
      'vue/multi-word-component-names': 'off', // each is registered as dl-NAME
      'vue/no-v-html': 'error', // users' text stays text
      'no-restricted-properties': ['error', {property: 'innerHTML'}],
      eqeqeq: 'error',
    },
  },
];
