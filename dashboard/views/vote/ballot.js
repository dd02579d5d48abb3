// One voter's ballot. A tap shows at once, and is sent until the server says that it is saved.
// See ballot.py.

const RESEND_MS = 4000

// The last message of each ballot that the server has not answered. It is kept on the page, since
// a ballot is taken down and built again when a phone reconnects.
const unsaved = (globalThis.unsavedBallots ??= new Map())

export default function ({ parentElement, data, setStateValue }) {
  // This runs again with each answer from the server, and the ballot is built only the first time.
  const root = parentElement.querySelector(".ballot")
  root.hear ??= build(root, data)
  root.hear(data, setStateValue)
}

function build(root, { key, options }) {
  const template = root.querySelector("template")
  const done = root.querySelector(".done")
  let server, send, resend

  const rows = options.map((label, position) => {
    const row = template.content.firstElementChild.cloneNode(true)
    row.querySelector("bdi").textContent = label
    row.setAttribute("aria-label", label)
    for (const button of row.querySelectorAll("button"))
      button.onclick = () => {
        const mark = Number(button.value) || button.value
        save({ [position]: marks()[position] === mark ? null : mark }, false)
      }
    return template.parentElement.appendChild(row)
  })
  done.onclick = () => save({}, true)

  function marks() {
    return Object.assign([...server.marks], unsaved.get(key)?.changes)
  }

  // A message holds all the unsaved changes, so it is harmless to lose one or send it twice.
  function save(more, finished) {
    const changes = { ...unsaved.get(key)?.changes, ...more }
    unsaved.set(key, { id: `${Date.now()}-${Math.random()}`, changes, finished })
    send("message", unsaved.get(key))
    clearTimeout(resend)
    resend = setTimeout(sendAgain, RESEND_MS)
    draw()
  }

  function sendAgain() {
    if (root.isConnected && unsaved.has(key)) save({}, unsaved.get(key).finished)
  }

  function draw() {
    const shown = marks()
    rows.forEach((row, position) => {
      row.classList.toggle("vetoed", shown[position] === "veto")
      for (const button of row.querySelectorAll("button")) {
        button.setAttribute("aria-pressed", button.value === String(shown[position]))
        button.classList.toggle("lit", Number(button.value) <= shown[position])
      }
    })
    const answered = shown.filter(Boolean).length
    let status = `${answered} of ${rows.length} answered`
    if (unsaved.has(key)) status += " · Saving…"
    else if (answered && !server.refusal) status += " · Saved"
    root.querySelector("output").textContent = status
    root.querySelector(".refusal").textContent = server.refusal
    done.disabled = !answered
  }

  return function hear(data, setStateValue) {
    const isNew = !server
    server = data
    send = setStateValue
    if (data.answers === unsaved.get(key)?.id) unsaved.delete(key)
    if (isNew) sendAgain()
    draw()
  }
}
