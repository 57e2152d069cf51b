// What `main.js` gives to the function that draws a view. Only the type checker reads this file.

/**
 * @typedef {object} ViewContext
 * @property {HTMLElement} main The element to draw in.
 * @property {URLSearchParams} query The part of the address after the `?`.
 * @property {AbortSignal} signal Aborted when the person leaves the view.
 * @property {(error: unknown) => void} showError Shows an error in the banner above the view.
 * @property {() => void} clearError
 */
