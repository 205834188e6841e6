// @ts-check
// Every language's messages, by its code. assets.py puts them in place of this file.
/** @type {Record<string, Record<string, string>>} */
export default {};
