// ESLint's recommended rules, for scripts that run in the browser. `.ci/run` installs these two.
const js = require("@eslint/js")
const globals = require("globals")

module.exports = [js.configs.recommended, { languageOptions: { globals: globals.browser } }]
