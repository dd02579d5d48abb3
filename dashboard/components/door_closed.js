// When the door for phones has closed, Streamlit asks whether you are connected to the internet.
// This covers that with what has really happened, until the host's computer answers again.

const CHECK_MILLISECONDS = 2000

export default function ({ data: message }) {
  const notice = document.createElement("p")
  notice.role = "alert"
  notice.textContent = message
  notice.style.cssText = `
    position: fixed; inset: 0; z-index: 2147483647; margin: 0; padding: 30vh 1.5rem 0;
    color-scheme: light dark; background: Canvas; color: CanvasText;
    font: 1.2rem/1.5 sans-serif; text-align: center`
  const check = () =>
    fetch("/_stcore/health").then(
      () => notice.remove(),
      () => document.body.append(notice),
    )
  // This may run again whenever the page does, and one watch is enough.
  window.doorWatch ??= setInterval(check, CHECK_MILLISECONDS)
}
