// Reports clicks on the page's own HTML. See clicks.py.

export default function ({ parentElement, data: name, setTriggerValue }) {
  // This runs again whenever the page does, so the last listener makes way.
  parentElement.listening?.abort()
  const listening = (parentElement.listening = new AbortController())
  const report = ({ target }) => {
    const clicked = target.closest("[data-click]")
    if (clicked?.dataset.click === name) setTriggerValue("click", clicked.dataset.value)
  }
  document.addEventListener("click", report, { signal: listening.signal })
  return () => listening.abort()
}
