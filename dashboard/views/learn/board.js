// Shows a scene's HTML and reports edits. All of the maths stays in Python.

const TYPING_PAUSE = 300
const DRAGGING_PAUSE = 90
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }

// Change `old` into `fresh` in place, so that focus, a drag and transitions carry on.
// A field named in `pending` is ahead of the scene, and keeps what the learner put there.
function morph(old, fresh, pending) {
  const wanted = [...fresh.childNodes]
  while (old.childNodes.length > wanted.length) old.lastChild.remove()
  wanted.forEach((next, place) => {
    const node = old.childNodes[place]
    if (!node) return old.append(next)
    if (node.nodeName !== next.nodeName) return node.replaceWith(next)
    if (node.nodeType === Node.TEXT_NODE) return void (node.data = next.data)
    const changed = node.getAttribute("value") !== next.getAttribute("value")
    for (const name of node.getAttributeNames()) {
      if (!next.hasAttribute(name)) node.removeAttribute(name)
    }
    for (const { name, value } of next.attributes) {
      if (node.getAttribute(name) !== value) node.setAttribute(name, value)
    }
    if (node.nodeName === "INPUT" && changed && !(node.name in pending)) node.value = next.value
    morph(node, next, pending)
  })
}

function neighbour(field, [down, across]) {
  const cell = field.closest("td")
  const row = cell.closest("table").rows[cell.parentElement.rowIndex + down]
  return row?.cells[cell.cellIndex + across]?.querySelector("input")
}

export default function ({ parentElement, data, setTriggerValue }) {
  const board = parentElement.querySelector(".board")
  const fresh = document.createElement("div")
  fresh.innerHTML = data.html
  board.classList.toggle("presenting", data.presenting)
  if (board.step !== data.step) {
    clearTimeout(board.timer)
    // The heading stays, so that the keyboard's focus is still on Next. No field is carried over.
    board.querySelector(".panels")?.replaceChildren()
    if (board.getBoundingClientRect().top < 0) board.scrollIntoView()
    Object.assign(board, { step: data.step, base: null, pending: {}, timer: null, leaving: null })
  }
  morph(board, fresh, board.pending)

  // Each report holds all of the edits, since Streamlit may merge reports that come close together.
  // `base` stands for the server's edits while a Reset or a guess is still on its way there.
  for (const [name, value] of Object.entries(board.pending)) {
    if (data.edits[name] === value) delete board.pending[name]
  }
  if (board.base && Object.entries(data.edits).every(([name]) => name in board.base)) board.base = null
  const report = () => {
    clearTimeout(board.timer)
    board.timer = null
    const edits = { ...(board.base ?? data.edits), ...board.pending }
    setTriggerValue("action", { step: data.step, edits, ...(board.leaving && { go: board.leaving }) })
  }
  const startOver = base => {
    Object.assign(board, { base, pending: {} })
    for (const field of board.querySelectorAll("input")) field.value = field.getAttribute("value")
    report()
  }
  const edit = (name, value, pause) => {
    if (name === "guess") return startOver({ guess: value })
    if (data.edits[name] === value && !(name in board.pending)) return
    board.pending[name] = value
    if (pause) board.timer ??= setTimeout(() => board.report(), pause)
    else report()
  }
  board.report = report

  const listening = new AbortController()
  board.listening?.abort()
  board.listening = listening
  const on = (type, handle) => board.addEventListener(type, handle, { signal: listening.signal })
  const press = ({ target }) => {
    const pressed = target.closest("[aria-pressed], [data-go], [data-reset]")
    if (!pressed) return
    if ("reset" in pressed.dataset) return startOver({})
    if (!pressed.dataset.go) return edit(pressed.getAttribute("name"), pressed.getAttribute("value"))
    if (pressed.dataset.go === data.step) return
    board.leaving = pressed.dataset.go
    report()
  }
  on("click", press)
  on("input", ({ target }) =>
    edit(target.name, target.value.trim(), target.type === "range" ? DRAGGING_PAUSE : TYPING_PAUSE),
  )
  on("focusin", ({ target }) => {
    if (!target.matches("td input")) return
    target.select()
    if (target.dataset.pick) edit(target.dataset.pick, target.name)
  })
  on("keydown", event => {
    const { target, key } = event
    event.stopPropagation() // Streamlit has single-key shortcuts, and cannot see into the board
    if (target.matches("g") && ["Enter", " "].includes(key)) press(event)
    else if (target.matches("td input") && key in MOVES) neighbour(target, MOVES[key])?.focus()
    else return
    event.preventDefault()
  })
}
