// Keeps workspace keys, and a name for this device, in the browser's own storage. See browser.py.

const WORKSPACES = "tastemates:workspaces" // { key: { address, at } }
const DEVICE = "tastemates:device"
const THIS_TAB = "tastemates:workspace"
const REPEAT_MILLISECONDS = 3000

const stored = () => JSON.parse(localStorage.getItem(WORKSPACES)) ?? {}

function write({ key, address, forget }) {
  const workspaces = stored()
  for (const gone of forget) delete workspaces[gone]
  if (key) {
    workspaces[key] = { address, at: Date.now() }
    sessionStorage.setItem(THIS_TAB, key)
  }
  if (key || forget.length) localStorage.setItem(WORKSPACES, JSON.stringify(workspaces))
}

function read({ device, joining }) {
  if (!localStorage.getItem(DEVICE)) localStorage.setItem(DEVICE, device)
  return {
    device: localStorage.getItem(DEVICE),
    workspaces: joining ? {} : stored(),
    tab: sessionStorage.getItem(THIS_TAB),
  }
}

export default function ({ parentElement, data: json, setTriggerValue }) {
  const data = JSON.parse(json)
  // This runs again whenever the page does, so the last listener makes way.
  parentElement.listening?.abort()
  const listening = (parentElement.listening = new AbortController())
  let answer
  try {
    write(data)
    answer = read(data)
  } catch {
    answer = { blocked: true }
  }
  // An answer reruns the page, so a first visit with nothing to tell is spared one.
  const others = Object.keys(answer.workspaces ?? {}).filter((key) => key !== data.key)
  const worthTelling = data.insist || answer.blocked || others.length
  if (data.question && worthTelling) {
    const tell = () => setTriggerValue("answer", answer)
    if (parentElement.answered !== data.question) tell()
    parentElement.answered = data.question
    // An answer that a click overtakes is lost, so it is repeated until the question is withdrawn.
    const repeating = setInterval(tell, REPEAT_MILLISECONDS)
    listening.signal.addEventListener("abort", () => clearInterval(repeating))
  }
  if (!data.key && !data.joining) {
    // Another tab has started a workspace, which this one should use in place of a second.
    const follow = ({ key }) => key === WORKSPACES && setTriggerValue("answer", read(data))
    window.addEventListener("storage", follow, { signal: listening.signal })
  }
  return () => listening.abort()
}
