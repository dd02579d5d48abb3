// One voter's ballot. A tap shows at once, and is sent until the server says that it is saved.
// See ballot.py.

const RESEND_MS = 4000

export default function ({ parentElement, data, setStateValue }) {
  // This runs again with each answer from the server, and the ballot is built only the first time.
  const root = parentElement.querySelector(".ballot")
  root.ballot ??= build(root, data)
  root.ballot.hear(data, setStateValue)
}

function build(root, { options }) {
  const template = root.querySelector("template")
  const status = root.querySelector("output")
  const done = root.querySelector(".done")
  // Every message holds all the unsaved changes, so it is harmless to lose one or send it twice.
  let changes = {}
  let marks, server, send, resend
  let unsaved = null

  const rows = options.map((label, position) => {
    const row = template.content.firstElementChild.cloneNode(true)
    row.querySelector("bdi").textContent = label
    row.setAttribute("aria-label", label)
    for (const button of row.querySelectorAll("button"))
      button.onclick = () => {
        const mark = Number(button.value) || button.value
        marks[position] = changes[position] = marks[position] === mark ? null : mark
        save(false)
      }
    return template.parentElement.appendChild(row)
  })
  done.onclick = () => save(true)

  function save(finished) {
    unsaved = `${Date.now()}-${Math.random()}`
    send("message", { id: unsaved, changes: { ...changes }, finished })
    clearTimeout(resend)
    resend = setTimeout(() => root.isConnected && save(finished), RESEND_MS)
    draw()
  }

  function draw() {
    rows.forEach((row, position) => {
      const mark = marks[position]
      row.classList.toggle("vetoed", mark === "veto")
      for (const button of row.querySelectorAll("button")) {
        button.setAttribute("aria-pressed", button.value === String(mark))
        button.classList.toggle("lit", Number(button.value) <= mark)
      }
    })
    const answered = rows.filter((_, position) => marks[position]).length
    const state = unsaved ? " · Saving…" : server.refusal ? " · Not saved" : answered ? " · Saved" : ""
    status.textContent = `${answered} of ${rows.length} answered${state}`
    root.querySelector(".refusal").textContent = server.refusal
    done.disabled = !answered
  }

  function hear(data, setStateValue) {
    server = data
    send = setStateValue
    if (data.answers === unsaved) {
      unsaved = null
      changes = {}
      clearTimeout(resend)
    }
    marks = Object.assign([...data.marks], changes)
    draw()
  }

  return { hear }
}
