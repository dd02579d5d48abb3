// Closes the sidebar of a narrow screen when a page is chosen in it.

export default function ({ parentElement }) {
  parentElement.listening?.abort()
  const listening = (parentElement.listening = new AbortController())
  // Streamlit closes it at a press anywhere on the page, but only where it covers the page.
  const pressThePage = () =>
    parentElement.dispatchEvent(new MouseEvent("mousedown", { bubbles: true, composed: true }))
  const follow = ({ target }) => {
    if (target.closest("nav a")) pressThePage()
  }
  document.addEventListener("click", follow, { signal: listening.signal })
  return () => listening.abort()
}
