// Reports clicks on the page's own HTML. See clicks.py.

// The page's answer replaces the HTML, which would send a keyboard back to the top of the page.
function keepFocus(clicked) {
  const { click, value } = clicked.dataset
  const watcher = new MutationObserver(() => {
    if (clicked.isConnected) return
    watcher.disconnect()
    const successor = `[data-click="${CSS.escape(click)}"][data-value="${CSS.escape(value)}"] button`
    if (document.activeElement === document.body) document.querySelector(successor)?.focus()
  })
  watcher.observe(document.body, { childList: true, subtree: true })
}

export default function ({ parentElement, data: name, setTriggerValue }) {
  // This runs again whenever the page does, so the last listener makes way.
  parentElement.listening?.abort()
  const listening = (parentElement.listening = new AbortController())
  const report = ({ target, detail: presses }) => {
    const clicked = target.closest("[data-click]")
    if (clicked?.dataset.click !== name) return
    if (presses === 0) keepFocus(clicked) // a keyboard's click
    setTriggerValue("click", clicked.dataset.value)
  }
  document.addEventListener("click", report, { signal: listening.signal })
  return () => listening.abort()
}
