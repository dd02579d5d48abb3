// Puts the cursor in the text box with this key, once, when the box appears. See dialogs.py.

// A dialog takes the focus for itself as it opens, so ask again when it has.
const DELAYS_MS = [0, 300]

export default function ({ parentElement, data: key }) {
  if (parentElement.hasFocused) return
  parentElement.hasFocused = true
  for (const delay of DELAYS_MS)
    setTimeout(() => document.querySelector(`.st-key-${key} input`)?.focus(), delay)
}
